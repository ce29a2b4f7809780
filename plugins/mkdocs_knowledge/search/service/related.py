"""Finds the notes that are related to a note, and notes that duplicate each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from heapq import nlargest, nsmallest
from itertools import islice
from math import log

from mkdocs_knowledge.search.documents import texts_of
from mkdocs_knowledge.search.reader import IndexReader
from mkdocs_knowledge.search.service.modes import Mode
from mkdocs_knowledge.search.service.snapshot import Snapshot
from mkdocs_knowledge.text import tokens
from mkdocs_knowledge.text.similarity import near_duplicates

# The weights of keywords, vectors and links in a score.
_WEIGHTS: Mapping[Mode, tuple[float, float, float]] = {
    "keyword": (0.7, 0, 0.3),
    "semantic": (0, 1, 0),
    "hybrid": (0.25, 0.6, 0.15),
}
_MIN_JACCARD, _MIN_COSINE = 0.8, 0.95
_MIN_WORDS = 5

_CANDIDATE_NOTES = 200
_CANDIDATE_TERMS, _KEY_TERMS = 60, 15


@dataclass(frozen=True, slots=True)
class Related:
    """A note that is similar to another."""

    path: str
    url: str | None
    title: str
    score: float
    """From 0 to 1."""
    summary: str
    private: bool


@dataclass(frozen=True, slots=True)
class Duplicate:
    """Two notes with nearly the same content."""

    path: str
    title: str
    other_path: str
    other_title: str
    score: float
    """1 for the same words in the same order."""


def find_related(snapshot: Snapshot, path: str, mode: Mode, limit: int) -> list[Related]:
    """Return the notes most similar to one, by a weighted sum of terms, vectors and links."""
    keyword_weight, semantic_weight, link_weight = _WEIGHTS[mode]
    own = [note for note, each in enumerate(snapshot.paths) if each == path]
    by_number: dict[int, float] = defaultdict(float)
    for note in own:
        shares = _shared_terms(snapshot.searcher.index, note) if keyword_weight else {}
        for other, share in shares.items():
            by_number[other] += keyword_weight * share / len(own)
    linked = snapshot.link_proximity.scores(path) if link_weight else {}
    if own and semantic_weight:
        rivals = nlargest(limit + _CANDIDATE_NOTES, by_number, key=by_number.__getitem__)
        rivals += (note for note, each in enumerate(snapshot.paths) if each in linked)
        for other, cosine in snapshot.vectors.cosines_with(own, rivals):
            by_number[other] += semantic_weight * cosine
    scores: dict[str, float] = {}
    for other, score in by_number.items():
        scores[snapshot.paths[other]] = max(score, scores.get(snapshot.paths[other], 0))
    for other_path, closeness in linked.items():
        scores[other_path] = scores.get(other_path, 0) + link_weight * closeness
    ranked = ((-score, other) for other, score in scores.items() if score > 0 and other != path)
    return [_related(snapshot, other, -score) for score, other in nsmallest(limit, ranked)]


def _related(snapshot: Snapshot, path: str, score: float) -> Related:
    title, url, summary, private = snapshot.card(path)
    return Related(path, url, title, round(score, 4), summary, private)


def find_duplicates(snapshot: Snapshot, mode: Mode, threshold: float | None) -> list[Duplicate]:
    """Pair each note with the most similar earlier one, so n copies give n - 1 pairs."""
    best: dict[int, tuple[float, int]] = {}
    for first, second, score in _pairs(snapshot, mode, threshold):
        best[second] = max(best.get(second, (0, 0)), (round(score, 4), first))
    index = snapshot.searcher.index

    def named(note: int) -> tuple[str, str]:
        return snapshot.paths[note], index.passage(index.passages_of(note)[0]).title

    found = [Duplicate(*named(first), *named(n), score) for n, (score, first) in best.items()]
    return sorted(found, key=lambda pair: (-pair.score, pair.path, pair.other_path))


def _pairs(
    snapshot: Snapshot, mode: Mode, threshold: float | None
) -> Iterator[tuple[int, int, float]]:
    firsts: dict[str, int] = {}
    for note, text in enumerate(_normalized_texts(snapshot.searcher.index)):
        if text.count(" ") >= _MIN_WORDS - 1 and firsts.setdefault(text, note) != note:
            yield firsts[text], note, 1
    distinct = {note: text for text, note in firsts.items()}
    if mode != "semantic":
        yield from near_duplicates(distinct, threshold or _MIN_JACCARD)
    if mode != "keyword" and distinct:
        yield from snapshot.vectors.nearest_earlier(list(distinct), threshold or _MIN_COSINE)


def _shared_terms(index: IndexReader, note: int) -> Mapping[int, float]:
    """Return, for other notes, their share of this note's key terms, weighted by TF-IDF."""
    counts = Counter(
        term
        for number in index.passages_of(note)
        for text in texts_of(index.passage(number))
        for token in tokens.tokenize(text)
        for term in token.terms
    )
    # Longer words tend to be rarer, and each word that is weighed costs a file of the index.
    candidates = sorted(counts, key=lambda term: -min(len(term), 9) * (1 + log(counts[term])))
    rows = [
        row
        for term in candidates[:_CANDIDATE_TERMS]
        for row in index.rows(term)
        if row.term == term
    ]
    weighed = [
        ((1 + log(counts[row.term])) * log(1 + len(index.note_of) / len(row.gaps)), row)
        for row in rows
    ]
    shared = (
        (weight, row)
        for weight, row in sorted(weighed, reverse=True)
        if index.notes_in([row]) != {note}
    )
    shares: dict[int, float] = defaultdict(float)
    for weight, row in islice(shared, _KEY_TERMS):
        strongest: dict[int, int] = {}
        for passage, strength in row.postings():
            other = index.note_of[passage]
            strongest[other] = max(strength, strongest.get(other, 0))
        for other, strength in strongest.items():
            shares[other] += weight * min(strength / strongest[note], 1)
    whole = shares.pop(note, 1)
    return {other: share / whole for other, share in shares.items()}


def _normalized_texts(index: IndexReader) -> list[str]:
    """Return each note's words without its title, which a copy often changes."""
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
