"""Builds the search index: articles become documents, then postings, then small files."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from hashlib import sha256
from itertools import chain, pairwise
from operator import sub
from pathlib import Path
from typing import NamedTuple

from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.search.documents import (
    MAX_NAME_LENGTH,
    DocumentSection,
    Passage,
    SearchDocument,
    pack,
    split_passages,
)
from mkdocs_knowledge.search.reader import (
    FORMAT,
    MANIFEST,
    WEIGHT_ZERO,
    IndexManifest,
    file_name,
    filter_key,
    folder_keys,
    label_keys,
    spelling_keys,
    term_order,
    title_key,
)
from mkdocs_knowledge.text import tokens
from mkdocs_knowledge.text.similarity import common_prefix
from mkdocs_knowledge.text.tokens import stems
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.urls import encode

ENGINE = Path(__file__).with_name("engine.min.js")

# BM25's usual constants, for term frequency saturation and length normalization.
_K1 = 1.2
_B = 0.75
_MAX_COUNT = 30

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
    words = [term for term in postings if term[0].isalnum()]
    term_starts, terms = _term_shards(postings, stems(words, term_cache.accented, language))
    spelling_starts, spellings = _spelling_shards(words, postings)
    text_counts, texts = _passage_files([passage for _, cut in notes for passage in cut])
    tables = {"terms": terms, "spellings": spellings, "passages": texts}
    manifest = IndexManifest(
        format=FORMAT,
        hash=_digest(tables),
        terms=term_starts,
        spellings=spelling_starts,
        notes=[len(cut) for _, cut in notes],
        passages=text_counts,
    )
    return _files(manifest, tables)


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
    export = b"export const search = engine.createSearch(%b, import.meta.url);\n"
    return ENGINE.read_bytes() + export % manifest


def search_documents(articles: Iterable[Article]) -> list[SearchDocument]:
    """Return the documents of the searchable articles, in the order of their paths."""
    searchable = (
        article
        for article in articles
        if article.note.properties.searchable and not article.is_unlisted
    )
    return [
        document
        for article in sorted(searchable, key=lambda article: article.path)
        for document in (
            _split_standalone(article)
            if article.document.standalone_sections
            else [_document(article)]
        )
    ]


def _split_standalone(article: Article) -> Iterator[SearchDocument]:
    """Yield a document for each standalone section, and one for the rest of the note."""
    whole = _document(article)
    levels: dict[str, int] = {each.anchor: each.level for each in article.document.headings}
    standalone = article.document.standalone_sections
    rest: list[DocumentSection] = []
    parts: list[list[DocumentSection]] = []
    level = None
    for section in whole.sections:
        if section.anchor and not standalone.isdisjoint((section.anchor, section.heading)):
            parts.append([section])
            level = levels.get(section.anchor)
        elif level is not None and levels.get(section.anchor, 0) > level:
            parts[-1].append(section)
        else:
            rest.append(section)
            level = None
    yield replace(whole, sections=tuple(rest))
    for first, *below in parts:
        sections = (
            DocumentSection("", "", first.text),
            *(replace(each, anchor="") for each in below),
        )
        url = f"{whole.url}#{first.anchor}"
        yield replace(
            whole, url=url, title=first.heading, aliases=(), description="", sections=sections
        )


def _document(article: Article) -> SearchDocument:
    properties, document = article.note.properties, article.document
    title_anchors = {heading.anchor for heading in document.headings if heading.level == 1}
    return SearchDocument(
        path=article.path,
        url=encode(article.url),
        title=article.title,
        aliases=tuple(map(plain_text, properties.aliases)),
        tags=article.tags,
        categories=article.categories,
        description=plain_text(properties.description),
        sections=tuple(
            DocumentSection("", "", passage.text)
            if passage.anchor in title_anchors
            else DocumentSection(passage.anchor, passage.heading, passage.text)
            for passage in document.passages
        ),
    )


class _NameWeights(NamedTuple):
    word: int
    whole: int


# What one occurrence weighs in a field of ordinary length. Small integers compress well.
_TEXT = 8
_HEADING = 6
_TITLE = _NameWeights(word=20, whole=20)
_ALIAS = _NameWeights(word=14, whole=16)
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
    for key in (*label_keys(document), *folder_keys(folder), filter_key("file", file_name)):
        weights[key] = 0


def _encode_json(content: object) -> bytes:
    return _ENCODER.encode(content).encode(errors="replace")


def _term_shards(postings: Postings, stems: Mapping[str, str]) -> tuple[list[str], list[bytes]]:
    """Return where each shard of terms starts, and the shards.

    A shard also has the other forms of its words, so that a word needs one request.
    """
    forms_by_stem = defaultdict(list)
    for term, stem in sorted(stems.items()):
        forms_by_stem[stem].append(term)
    groups = pack(
        sorted(postings, key=term_order),
        lambda term: _ROW_SIZE + len(term) + _POSTING_SIZE * len(postings[term]) // 2,
        _SHARD_SIZE,
    )
    files = []
    for group in groups:
        other_forms = [
            form for term in group if term in stems for form in forms_by_stem[stems[term]]
        ]
        terms = dict.fromkeys(group + other_forms)
        files.append(
            _encode_json([_row(term, stems.get(term, term), postings[term]) for term in terms])
        )
    return _starts(groups), files


def _spelling_shards(words: Iterable[str], postings: Postings) -> tuple[list[str], list[bytes]]:
    """Return where each shard of spelling lists starts, and the shards."""
    lists: dict[str, dict[str, int]] = defaultdict(dict)
    for word in sorted(words):
        for key in spelling_keys(word):
            lists[key][word] = len(postings[word]) // 2
    keys = sorted(lists, key=term_order)
    groups = pack(keys, lambda key: _LISTED_WORD_SIZE * len(lists[key]), _SHARD_SIZE)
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
