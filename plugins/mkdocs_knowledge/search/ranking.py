"""Expanded words -> notes, best first. Scores are integers, so the browser's agree exactly."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from mkdocs_knowledge.search.matching import (
    Expansion,
    PhraseCheck,
    expand,
    expand_title,
    look_up,
    matching_notes,
    prepare,
)
from mkdocs_knowledge.search.query import Query
from mkdocs_knowledge.search.reader import IndexReader
from mkdocs_knowledge.search.snippets import Wanted

_READABLE_SCALE = 10_000


class Matches(NamedTuple):
    """Where a word occurs, with the weight of its best expansion there."""

    passages: dict[int, int]
    notes: dict[int, int]
    rarity: int


def matches(index: IndexReader, expansion: Expansion) -> Matches:
    passages: dict[int, int] = {}
    notes: dict[int, int] = {}
    for row, worth in expansion.rows:
        for passage, weight in row.postings():
            value = weight * worth
            if value > passages.get(passage, 0):
                passages[passage] = value
                note = index.note_of[passage]
                if value > notes.get(note, 0):
                    notes[note] = value
    odds = (index.note_count - len(notes) + 0.5) / (len(notes) + 0.5)
    return Matches(passages, notes, math.ceil(10 * math.log(1 + odds)))


def scores_of(words: list[Matches], title: Matches) -> dict[int, int]:
    """The sum of a note's weights, times the square of how many words it holds."""
    held = Counter(note for word in words for note in word.notes)
    totals = dict.fromkeys(held, 0)
    for word in words:
        for note, value in word.notes.items():
            totals[note] += value * word.rarity
    # A whole title stands for all the words at once.
    rarity = sum(word.rarity for word in words)
    for note, value in title.notes.items():
        totals[note] = totals.get(note, 0) + value * rarity
        held[note] = len(words)
    return {note: total * held[note] ** 2 for note, total in totals.items()}


def final_score(score: int, neighbours: int, words: int) -> float:
    """Up to half as much again for words that stand together as they do in the query."""
    pairs = max(words - 1, 1)
    return score * (2 * pairs + neighbours) / (2 * pairs * max(words, 1) ** 2 * _READABLE_SCALE)


def best_first(passages: Iterable[int], words: list[Matches]) -> list[int]:
    """One note's passages, by which of the words each holds, and then by their weight there."""

    def merit(passage: int) -> tuple[int, int]:
        held = [word for word in words if passage in word.passages]
        return sum(w.rarity for w in held), sum(w.passages[passage] * w.rarity for w in held)

    return sorted(passages, key=merit, reverse=True)


class Shortlist(NamedTuple):
    notes: list[int]
    """Best first, and in the order of their paths where scores are equal."""
    scores: dict[int, int]
    words: list[Matches]
    wanted: Wanted
    checks: list[PhraseCheck]


def shortlist(index: IndexReader, query: Query) -> Shortlist:
    expansions = [found for word in query.words for found in expand(index, word)]
    words = [matches(index, expansion) for expansion in expansions]
    checks = [prepare(index, phrase) for phrase in query.phrases]
    scores = _scores(index, query, expansions, words)
    notes = sorted(narrow(index, set(scores), query, checks))
    notes.sort(key=scores.__getitem__, reverse=True)
    wanted = {row.term: number for number, found in enumerate(expansions) for row, _ in found.rows}
    return Shortlist(notes, scores, words, wanted, checks)


def _scores(
    index: IndexReader, query: Query, expansions: list[Expansion], words: list[Matches]
) -> dict[int, int]:
    if words:
        title = expand_title(index, query.typed, expansions)
        return scores_of(words, matches(index, title))
    # Filters alone list their notes.
    lists = any(not wanted.excluded for wanted in query.filters)
    return dict.fromkeys(range(index.note_count), 0) if lists else {}


def narrow(
    index: IndexReader, notes: set[int], query: Query, checks: list[PhraseCheck]
) -> set[int]:
    for wanted in query.filters:
        matching = matching_notes(index, wanted)
        notes = notes - matching if wanted.excluded else notes & matching
    for word in query.excluded:
        notes -= index.notes_in(row for row, _ in look_up(index, word))
    for phrase, likely in checks:
        if not phrase.excluded:
            notes &= {index.note_of[passage] for passage in likely}
    return notes
