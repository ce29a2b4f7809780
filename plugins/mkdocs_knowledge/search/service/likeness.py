"""Notes that are like one note, and notes that repeat each other."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from heapq import nsmallest

from mkdocs_knowledge.search.service import wording
from mkdocs_knowledge.search.service.modes import Mode
from mkdocs_knowledge.search.service.snapshot import Snapshot
from mkdocs_knowledge.text.similarity import near_duplicates

# The shares of words, meaning and links in a score.
_WEIGHTS: Mapping[Mode, tuple[float, float, float]] = {
    "keyword": (0.7, 0, 0.3),
    "semantic": (0, 1, 0),
    "hybrid": (0.25, 0.6, 0.15),
}
SAME_WORDS, SAME_MEANING = 0.8, 0.95
_FEWEST_WORDS = 5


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
        shares = wording.sharing_words(vault.searcher.index, note) if of_words else {}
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
    for note, text in enumerate(wording.texts(vault.searcher.index)):
        if text.count(" ") >= _FEWEST_WORDS - 1 and firsts.setdefault(text, note) != note:
            yield firsts[text], note, 1
    distinct = {note: text for text, note in firsts.items()}
    if mode != "semantic":
        yield from near_duplicates(distinct, least or SAME_WORDS)
    if mode != "keyword" and distinct:
        yield from vault.meanings.nearest_earlier(list(distinct), least or SAME_MEANING)
