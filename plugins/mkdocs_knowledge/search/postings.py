"""Notes -> for each term, the passages that hold it and how much it weighs there."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from mkdocs_knowledge.search.entries import Entry
from mkdocs_knowledge.search.keys import filter_key, folder_keys, label_keys, title_key
from mkdocs_knowledge.search.passages import MAX_NAME_LENGTH, Passage
from mkdocs_knowledge.text import tokens

# BM25's usual constants: how fast repeats stop counting, and how much length counts against a note.
_SATURATION = 1.2
_LENGTH_EFFECT = 0.75
_MAX_COUNT = 30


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


class Vocabulary(dict[str, tuple[str, ...]]):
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


def collect(notes: Sequence[tuple[Entry, list[Passage]]], vocabulary: Vocabulary) -> Postings:
    lengths = [_length(passages) for _, passages in notes]
    average = sum(lengths) / max(len(lengths), 1) or 1
    postings: Postings = defaultdict(list)
    number = 0
    for (entry, passages), length in zip(notes, lengths, strict=True):
        weighed = _weigh_passages(passages, round(length / average, 1), vocabulary)
        _add_name_words(weighed, _names(entry), vocabulary)
        _add_keys(weighed[0], entry)
        for weights in weighed:
            for term, weight in weights.items():
                postings[term] += (number, weight)
            number += 1
    return postings


def _length(passages: list[Passage]) -> int:
    return sum(len(text) for passage in passages for _, _, text in passage.pieces)


@cache
def _bm25(boost: int, relative_length: float) -> list[int]:
    """The weight of a term that occurs once, twice and so on, indexed by that count."""
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative_length)
    shares = (count * (_SATURATION + 1) / (count + damping) for count in range(_MAX_COUNT + 1))
    return [max(1, round(boost * share)) for share in shares]


def _weigh_passages(
    passages: list[Passage], relative_length: float, vocabulary: Vocabulary
) -> list[dict[str, int]]:
    """Text is weighed over the whole note, and a heading adds to the passage that it is in."""
    counts = [
        Counter(vocabulary.terms(" ".join([text for _, _, text in passage.pieces])))
        for passage in passages
    ]
    totals = counts[0] if len(counts) == 1 else _sum(counts)
    by_count = _bm25(_TEXT, relative_length)
    weighed = []
    for passage, terms in zip(passages, counts, strict=True):
        weights = {term: by_count[n if (n := totals[term]) < _MAX_COUNT else -1] for term in terms}
        headings = " ".join([*passage.labels, *(heading for _, heading, _ in passage.pieces)])
        for term in set(vocabulary.terms(headings)):
            weights[term] = weights.get(term, 0) + _HEADING
        weighed.append(weights)
    return weighed


def _sum(counts: list[Counter[str]]) -> Counter[str]:
    return Counter(chain.from_iterable(count.elements() for count in counts))


def _names(entry: Entry) -> dict[str, _NameWeights]:
    file_name = entry.path.rpartition("/")[2].removesuffix(".md")
    aliases = (alias[:MAX_NAME_LENGTH] for alias in (file_name, *entry.aliases[:_MAX_ALIASES]))
    return dict.fromkeys(aliases, _ALIAS) | {entry.title[:MAX_NAME_LENGTH]: _TITLE}


def _add_name_words(
    weighed: list[dict[str, int]], names: dict[str, _NameWeights], vocabulary: Vocabulary
) -> None:
    """A term counts for the best name that holds it, so that many aliases gain nothing.

    It weighs the same in every passage, so the query's other words choose which one is shown.
    """
    best: dict[str, int] = {}
    for name, boosts in names.items():
        terms = list(vocabulary.terms(name))
        weight = _bm25(boosts.word, len(terms) / _ORDINARY_NAME_LENGTH)[1]
        for term in terms:
            if weight > best.get(term, 0):
                best[term] = weight
    for term, weight in best.items():
        total = weight + max([weights.get(term, 0) for weights in weighed])
        for weights in weighed:
            weights[term] = total


def _add_keys(weights: dict[str, int], entry: Entry) -> None:
    for name, boosts in _names(entry).items():
        key = title_key(tokens.words(name))
        weights[key] = max(boosts.whole, weights.get(key, 0))
    folder, _, file_name = entry.path.rpartition("/")
    for key in (*label_keys(entry), *folder_keys(folder), filter_key("file", file_name)):
        weights[key] = 0
