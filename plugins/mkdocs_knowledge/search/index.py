"""Builds the search index: documents become postings, and those become small files."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from itertools import chain, pairwise
from operator import sub
from pathlib import Path
from typing import NamedTuple

from mkdocs_knowledge.paths import folders_above
from mkdocs_knowledge.search.documents import (
    MAX_NAME_LENGTH,
    Passage,
    SearchDocument,
    pack,
    split_passages,
    texts_of,
)
from mkdocs_knowledge.search.reader import (
    COMPOUND,
    FORMAT,
    MANIFEST,
    MIN_HEAD_LENGTH,
    MIN_TAIL_LENGTH,
    WEIGHT_ZERO,
    WHOLE_TITLE,
    IndexManifest,
    file_keys,
    file_name,
    folder_keys,
    label_keys,
    spelling_keys,
    term_order,
    title_key,
)
from mkdocs_knowledge.text import tokens
from mkdocs_knowledge.text.similarity import common_prefix
from mkdocs_knowledge.text.tokens import stems

ENGINE = Path(__file__).with_name("engine.min.js")
STEMMERS = Path(__file__).with_name("stemmers")

# BM25's usual constants, for term frequency saturation and length normalization.
_K1 = 1.2
_B = 0.75
_MAX_COUNT = 30

# Languages that write a compound as one word.
_COMPOUNDING = frozenset("af da de et fi hu is nl no sv".split())
_MAX_INFLECTION_LENGTH = 2

# Bytes before compression. Smaller files mean a longer manifest, and more files for the host.
_SHARD_SIZE = 5500
_TEXT_FILE_SIZE = 4000

# Typical sizes, which spare encoding everything twice.
_ROW_SIZE = 16
_POSTING_SIZE = 3
_LISTED_WORD_SIZE = 13

_WEIGHT_CHARACTERS = bytes(min(WEIGHT_ZERO + weight, ord("~")) for weight in range(256))
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def build_index(documents: Sequence[SearchDocument], language: str) -> Mapping[str, bytes]:
    """Return the index's files, by their paths under `assets/knowledge/`.

    The order of the documents has no effect.
    """
    notes = [
        (document, split_passages(document))
        for document in sorted(documents, key=lambda document: document.path)
    ]
    term_cache = _TermCache()
    postings = _collect_postings(notes, term_cache)
    language = tokens.language_code(language)
    words = _words_by_language(notes, language, postings, term_cache)
    term_starts, terms = _term_shards(postings, _stems(words, term_cache.accented))
    spelling_starts, spellings = _spelling_shards(words, postings)
    text_counts, texts = _passage_files([passage for _, cut in notes for passage in cut])
    tables = {"terms": terms, "spellings": spellings, "passages": texts}
    filters = list(_filter_values(documents))
    tables["filters"] = list(map(_encode_json, filters))
    stemmers = {code: file for code in words if (file := STEMMERS / f"{code}.js").is_file()}
    manifest = IndexManifest(
        format=FORMAT,
        hash=_digest(tables),
        terms=term_starts,
        spellings=spelling_starts,
        notes=[len(cut) for _, cut in notes],
        passages=text_counts,
        filters=list(map(len, filters)),
        languages=list(words),
        stemmers=list(stemmers),
    )
    modules = {f"search/stemmers/{file.name}": file.read_bytes() for file in stemmers.values()}
    return _files(manifest, tables) | modules


def _digest(tables: Mapping[str, list[bytes]]) -> str:
    """Return one hash for all files. One for each would make the manifest the largest download."""
    digest = sha256()
    for files in tables.values():
        digest.update(b"".join(files))
    return digest.hexdigest()[:12]


def _files(manifest: IndexManifest, tables: Mapping[str, list[bytes]]) -> dict[str, bytes]:
    encoded = _encode_json(manifest)
    files = {MANIFEST: encoded, "search.js": _browser_module(encoded)}
    for table, contents in tables.items():
        for number, content in enumerate(contents):
            files[file_name(manifest["hash"], table, number)] = content
    return files


def _browser_module(manifest: bytes) -> bytes:
    """Join the engine and the manifest, which saves a first query two round trips."""
    export = b"export const { search, suggest } = engine.createSearch(%b, import.meta.url);\n"
    return ENGINE.read_bytes() + export % manifest


class _NameWeights(NamedTuple):
    word: int
    whole: int


# What one occurrence weighs in a field of ordinary length. Small integers compress well.
_TEXT = 8
_HEADING = 6
_TITLE = _NameWeights(word=20, whole=WHOLE_TITLE)
_ALIAS = _NameWeights(word=14, whole=16)
_LINK_LABEL = _NameWeights(word=7, whole=8)
_ORDINARY_NAME_LENGTH = 3
# A name's words are posted for every passage. Later aliases are still found, as tags are.
_MAX_ALIASES = 100

Postings = dict[str, list[int]]
"""For each term: a passage's number, the weight there, the next passage's number, and so on."""


class _TermCache(dict[str, tuple[str, ...]]):
    """The terms of each run of non-space characters. Most runs recur, and are analysed once."""

    def __init__(self) -> None:
        self.accented: dict[str, str] = {}
        """How a term was written, where folding changed that. Stemmers need the accents."""

    def __missing__(self, run: str) -> tuple[str, ...]:
        words = tokens.words(run)
        if words != [run]:
            found = tuple(chain.from_iterable(map(self.__getitem__, words)))
        else:
            found = tokens.terms(run)
            if not run.isascii() and not tokens.is_unspaced(run):
                for term in tokens.spellings(run):
                    self.accented.setdefault(term, tokens.lower(run))
        self[run] = found
        return found

    def terms(self, text: str) -> Iterable[str]:
        return chain.from_iterable(map(self.__getitem__, text.split()))


def _collect_postings(
    notes: Sequence[tuple[SearchDocument, list[Passage]]], term_cache: _TermCache
) -> Postings:
    """Return, for each term, the passages that contain it and its weight in each."""
    lengths = [_length(passages) for _, passages in notes]
    average = sum(lengths) / max(len(lengths), 1) or 1
    postings: Postings = defaultdict(list)
    number = 0
    for (document, passages), length in zip(notes, lengths, strict=True):
        weighed = _weigh_passages(passages, round(length / average, 1), term_cache)
        _add_name_words(weighed, _names(document), term_cache)
        _add_keys(weighed[0], document)
        if document.link_labels:
            _add_link_labels(weighed, document, term_cache)
        for weights in weighed:
            for term, weight in weights.items():
                postings[term] += (number, weight)
            number += 1
    return postings


def _length(passages: list[Passage]) -> int:
    return sum(len(text) for passage in passages for _, _, text in passage.pieces)


@cache
def _bm25(boost: int, relative_length: float) -> list[int]:
    """Return a term's BM25 weights, indexed by how often it occurs."""
    damping = _K1 * (1 - _B + _B * relative_length)
    shares = (count * (_K1 + 1) / (count + damping) for count in range(_MAX_COUNT + 1))
    return [max(1, round(boost * share)) for share in shares]


def _weigh_passages(
    passages: list[Passage], relative_length: float, term_cache: _TermCache
) -> list[dict[str, int]]:
    """Return each passage's term weights. Text counts over the whole note, headings locally."""
    counts = [
        Counter(term_cache.terms(" ".join([text for _, _, text in passage.pieces])))
        for passage in passages
    ]
    totals = counts[0] if len(counts) == 1 else _sum(counts)
    by_count = _bm25(_TEXT, relative_length)
    weighed = []
    for passage, terms in zip(passages, counts, strict=True):
        weights = {term: by_count[n if (n := totals[term]) < _MAX_COUNT else -1] for term in terms}
        headings = " ".join([*passage.labels, *(heading for _, heading, _ in passage.pieces)])
        for term in set(term_cache.terms(headings)):
            weights[term] = weights.get(term, 0) + _HEADING
        weighed.append(weights)
    return weighed


def _sum(counts: list[Counter[str]]) -> Counter[str]:
    return Counter(chain.from_iterable(count.elements() for count in counts))


def _names(document: SearchDocument) -> dict[str, _NameWeights]:
    file_name = document.path.rpartition("/")[2].removesuffix(".md")
    aliases = (alias[:MAX_NAME_LENGTH] for alias in (file_name, *document.aliases[:_MAX_ALIASES]))
    return dict.fromkeys(aliases, _ALIAS) | {document.title[:MAX_NAME_LENGTH]: _TITLE}


def _add_name_words(
    weighed: list[dict[str, int]], names: dict[str, _NameWeights], term_cache: _TermCache
) -> None:
    """Add the terms of the title and aliases, each for the best name that contains it.

    They weigh the same in every passage, so the query's other words choose the one to show.
    """
    best: dict[str, int] = {}
    for name, boosts in names.items():
        terms = list(term_cache.terms(name))
        weight = _bm25(boosts.word, len(terms) / _ORDINARY_NAME_LENGTH)[1]
        for term in terms:
            if weight > best.get(term, 0):
                best[term] = weight
    for term, weight in best.items():
        total = weight + max([weights.get(term, 0) for weights in weighed])
        for weights in weighed:
            weights[term] = total


def _add_keys(weights: dict[str, int], document: SearchDocument) -> None:
    """Add the terms for whole titles and for filters."""
    for name, boosts in _names(document).items():
        key = title_key(tokens.words(name))
        weights[key] = max(boosts.whole, weights.get(key, 0))
    folder, _, file_name = document.path.rpartition("/")
    for key in (*label_keys(document), *folder_keys(folder), *file_keys(file_name)):
        weights[key] = 0


def _add_link_labels(
    weighed: list[dict[str, int]], document: SearchDocument, term_cache: _TermCache
) -> None:
    """Add the words of the labels, where the note has them or else at its top, and each label."""
    named = set(term_cache.terms(" ".join(_names(document))))
    labels = document.link_labels
    words = Counter(term for label in labels for term in set(term_cache.terms(label)) - named)
    for term, count in words.items():
        weight = _bm25(_LINK_LABEL.word, 1)[min(count, _MAX_COUNT)]
        for weights in [weights for weights in weighed if term in weights] or weighed[:1]:
            weights[term] = weights.get(term, 0) + weight
    for key, count in Counter(title_key(tokens.words(label)) for label in labels).items():
        weighed[0].setdefault(key, _bm25(_LINK_LABEL.whole, 1)[min(count, _MAX_COUNT)])


def _words_by_language(
    notes: Sequence[tuple[SearchDocument, list[Passage]]],
    language: str,
    postings: Postings,
    term_cache: _TermCache,
) -> dict[str, list[str]]:
    """Return the words to stem in each language. The site's own, which is first, gets them all."""
    others: dict[str, set[str]] = defaultdict(set)
    for document, passages in notes:
        if document.language and (code := tokens.language_code(document.language)) != language:
            texts = chain(_names(document), *map(texts_of, passages))
            others[code].update(term_cache.terms(" ".join(texts)))
    words = [term for term in postings if term[0].isalnum()]
    return {language: words} | {c: [*filter(others[c].__contains__, words)] for c in sorted(others)}


def _stems(words: Mapping[str, list[str]], accented: Mapping[str, str]) -> dict[str, list[str]]:
    """Return each word's stems, and for a compound also those of the known words that end it."""
    found: dict[str, list[str]] = defaultdict(list)
    for language, terms in words.items():
        stemmed = stems(terms, accented, language)
        for term, stem in stemmed.items():
            if stem not in found[term]:
                found[term].append(stem)
        if language in _COMPOUNDING:
            known = set(stemmed.values())
            for term in terms:
                starts = range(MIN_HEAD_LENGTH, len(term) - MIN_TAIL_LENGTH + 1)
                tails = stems((term[start:] for start in starts), {}, language).values()
                found[term] += [
                    COMPOUND + tail
                    for tail in tails
                    if tail in known and len(tail) >= MIN_TAIL_LENGTH
                ]
    return found


def _filter_values(documents: Iterable[SearchDocument]) -> Iterator[list[str]]:
    """Yield the tags, the categories and the folders, each with the most used first."""
    counts: list[Counter[str]] = [Counter(), Counter(), Counter()]
    for document in documents:
        folders = [f"{folder}/" for folder in folders_above(document.path) if folder]
        for count, values in zip(
            counts, (document.tags, document.categories, folders), strict=True
        ):
            count.update(values)
    for count in counts:
        yield sorted(sorted(count), key=count.__getitem__, reverse=True)


def _encode_json(content: object) -> bytes:
    return _ENCODER.encode(content).encode(errors="replace")


def _term_shards(
    postings: Postings, stems: Mapping[str, list[str]]
) -> tuple[list[str], list[bytes]]:
    """Return where each shard of terms starts, and the shards.

    A shard also has the forms of its words, and of the stems in its range, so that a word needs
    one request.
    """
    forms: dict[str, list[str]] = defaultdict(list)
    for term in sorted(stems):
        for stem in stems[term]:
            forms[stem.removeprefix(COMPOUND)].append(term)
    groups = pack(
        sorted(postings.keys() | forms.keys(), key=term_order),
        lambda key: (
            _ROW_SIZE + len(key) + _POSTING_SIZE * len(postings[key]) // 2 if key in postings else 0
        ),
        _SHARD_SIZE,
    )
    files = []
    for group in groups:
        wanted = dict.fromkeys(stem for key in group for stem in (key, *stems.get(key, ())))
        terms = dict.fromkeys(chain(group, *(forms.get(stem, ()) for stem in wanted)))
        rows = [_row(t, " ".join(stems.get(t, ())), postings[t]) for t in terms if t in postings]
        files.append(_encode_json(rows))
    return _starts(groups), files


def _spelling_shards(
    words: Mapping[str, list[str]], postings: Postings
) -> tuple[list[str], list[bytes]]:
    """Return where each shard of spelling lists starts, and the shards."""
    lists: dict[str, dict[str, int]] = defaultdict(dict)
    for language, terms in words.items():
        # A compound is found by the end that it has without its inflection, too.
        cuts = range(1, _MAX_INFLECTION_LENGTH + 1) if language in _COMPOUNDING else ()
        for word in sorted(terms):
            keys = spelling_keys(word)
            for cut in cuts:
                if len(word) - cut >= MIN_HEAD_LENGTH + MIN_TAIL_LENGTH:
                    keys += spelling_keys(word[:-cut])
            for key in keys:
                lists[key][word] = len(postings[word]) // 2
    groups = pack(
        sorted(lists, key=term_order), lambda key: _LISTED_WORD_SIZE * len(lists[key]), _SHARD_SIZE
    )
    return _starts(groups), [_encode_json({key: lists[key] for key in group}) for group in groups]


def _passage_files(passages: Sequence[Passage]) -> tuple[list[int], list[bytes]]:
    """Return how many passages each file has, and the files."""
    files = pack(map(_encode_json, passages), len, _TEXT_FILE_SIZE)
    return [len(file) for file in files], [b"[%b]" % b",".join(file) for file in files]


def _row(term: str, stem: str, posted: list[int]) -> tuple[str, str, list[int], str]:
    numbers = posted[::2]
    gaps = list(map(sub, numbers, [0, *numbers]))
    weights = bytes(posted[1::2]).translate(_WEIGHT_CHARACTERS).decode()
    return term, "" if stem == term else stem, gaps, weights


def _starts(groups: list[list[str]]) -> list[str]:
    """Return the shortest strings that separate each group from the one before."""
    borders = ((before[-1], after[0]) for before, after in pairwise(groups))
    return ["", *(first[: len(common_prefix(last, first)) + 1] for last, first in borders)]
