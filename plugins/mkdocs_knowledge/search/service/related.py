"""Notes that are like one note, and notes that repeat each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from heapq import nsmallest
from itertools import islice
from math import log

from mkdocs_knowledge.search.documents import texts_of
from mkdocs_knowledge.search.reader import IndexReader
from mkdocs_knowledge.search.service.modes import Mode
from mkdocs_knowledge.search.service.snapshot import Snapshot
from mkdocs_knowledge.text import tokens
from mkdocs_knowledge.text.similarity import near_duplicates

# The shares of words, meaning and links in a score.
_WEIGHTS: Mapping[Mode, tuple[float, float, float]] = {
    "keyword": (0.7, 0, 0.3),
    "semantic": (0, 1, 0),
    "hybrid": (0.25, 0.6, 0.15),
}
SAME_WORDS, SAME_MEANING = 0.8, 0.95
_FEWEST_WORDS = 5

_WORDS_WEIGHED, _TELLING_WORDS = 60, 15


@dataclass(frozen=True, slots=True)
class Related:
    path: str
    url: str | None
    title: str
    score: float
    """From 0 to 1."""
    summary: str
    private: bool


@dataclass(frozen=True, slots=True)
class Duplicate:
    path: str
    title: str
    other_path: str
    other_title: str
    score: float
    """1 for the same words in the same order."""


def related(vault: Snapshot, path: str, mode: Mode, limit: int) -> list[Related]:
    of_words, of_meaning, of_links = _WEIGHTS[mode]
    own = [note for note, each in enumerate(vault.paths) if each == path]
    by_number: dict[int, float] = defaultdict(float)
    for note in own:
        shares = sharing_words(vault.searcher.index, note) if of_words else {}
        for other, share in shares.items():
            by_number[other] += of_words * share / len(own)
    for other, cosine in enumerate(vault.meanings.like(own) if own and of_meaning else ()):
        by_number[other] += of_meaning * cosine
    scores: dict[str, float] = {}
    for other, score in by_number.items():
        scores[vault.paths[other]] = max(score, scores.get(vault.paths[other], 0))
    for other_path, closeness in (vault.neighbours.closeness(path) if of_links else {}).items():
        scores[other_path] = scores.get(other_path, 0) + of_links * closeness
    ranked = ((-score, other) for other, score in scores.items() if score > 0 and other != path)
    return [_related(vault, other, -score) for score, other in nsmallest(limit, ranked)]


def _related(vault: Snapshot, path: str, score: float) -> Related:
    title, url, summary, private = vault.card(path)
    return Related(path, url, title, round(score, 4), summary, private)


def duplicates(vault: Snapshot, mode: Mode, threshold: float | None) -> list[Duplicate]:
    """Each note is paired with the likest of those before it, so copies give no flood of pairs."""
    best: dict[int, tuple[float, int]] = {}
    for first, second, score in _pairs(vault, mode, threshold):
        best[second] = max(best.get(second, (0, 0)), (round(score, 4), first))
    index = vault.searcher.index

    def named(note: int) -> tuple[str, str]:
        return vault.paths[note], index.passage(index.passages_of(note)[0]).title

    found = [Duplicate(*named(first), *named(n), score) for n, (score, first) in best.items()]
    return sorted(found, key=lambda pair: (-pair.score, pair.path, pair.other_path))


def _pairs(vault: Snapshot, mode: Mode, least: float | None) -> Iterator[tuple[int, int, float]]:
    firsts: dict[str, int] = {}
    for note, text in enumerate(texts(vault.searcher.index)):
        if text.count(" ") >= _FEWEST_WORDS - 1 and firsts.setdefault(text, note) != note:
            yield firsts[text], note, 1
    distinct = {note: text for text, note in firsts.items()}
    if mode != "semantic":
        yield from near_duplicates(distinct, least or SAME_WORDS)
    if mode != "keyword" and distinct:
        yield from vault.meanings.nearest_earlier(list(distinct), least or SAME_MEANING)


def sharing_words(index: IndexReader, note: int) -> Mapping[int, float]:
    """For other notes, what share they hold of the words that tell this one apart."""
    counts = Counter(
        term
        for number in index.passages_of(note)
        for text in texts_of(index.passage(number))
        for token in tokens.tokenize(text)
        for term in token.terms
    )
    # Longer words tend to be rarer, and each word that is weighed costs a file of the index.
    likely = sorted(counts, key=lambda term: -min(len(term), 9) * (1 + log(counts[term])))
    rows = [row for term in likely[:_WORDS_WEIGHED] for row in index.rows(term) if row.term == term]
    weighed = [
        ((1 + log(counts[row.term])) * log(1 + len(index.note_of) / len(row.gaps)), row)
        for row in rows
    ]
    holders = (
        (weight, row)
        for weight, row in sorted(weighed, reverse=True)
        if index.notes_in([row]) != {note}
    )
    shares: dict[int, float] = defaultdict(float)
    for weight, row in islice(holders, _TELLING_WORDS):
        strongest: dict[int, int] = {}
        for passage, strength in row.postings():
            other = index.note_of[passage]
            strongest[other] = max(strength, strongest.get(other, 0))
        for other, strength in strongest.items():
            shares[other] += weight * min(strength / strongest[note], 1)
    whole = shares.pop(note, 1)
    return {other: share / whole for other, share in shares.items()}


def texts(index: IndexReader) -> list[str]:
    """Each note's words below its title, which a copy often changes."""
    return [
        tokens.phrase_key(
            " ".join(
                f"{heading} {text}"
                for number in index.passages_of(note)
                for _, heading, text in index.passage(number).pieces
            )
        ).strip()
        for note in range(index.note_count)
    ]
