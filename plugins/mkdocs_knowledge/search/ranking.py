"""Ranks notes by the index alone. Scores are integers, so the browser's agree exactly."""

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
    prepare_phrase,
)
from mkdocs_knowledge.search.query import Query
from mkdocs_knowledge.search.reader import WHOLE_TITLE, IndexReader
from mkdocs_knowledge.search.snippets import MatchedTerms

_READABLE_SCALE = 10_000
_IN_ORDER = 7
_EXACT_TITLE = WHOLE_TITLE * 100


class WordMatches(NamedTuple):
    """The passages and notes that match a word, with its best weight in each."""

    passages: dict[int, int]
    notes: dict[int, int]
    idf: int


def _word_matches(index: IndexReader, expansion: Expansion) -> WordMatches:
    passages: dict[int, int] = {}
    notes: dict[int, int] = {}
    for row, boost in expansion.rows:
        for passage, weight in row.postings():
            value = weight * boost
            if value > passages.get(passage, 0):
                passages[passage] = value
                note = index.note_of[passage]
                if value > notes.get(note, 0):
                    notes[note] = value
    odds = (index.note_count - len(notes) + 0.5) / (len(notes) + 0.5)
    return WordMatches(passages, notes, math.ceil(10 * math.log(1 + odds)))


def _note_scores(words: list[WordMatches], title: WordMatches) -> dict[int, int]:
    """Score each note: its summed weights, times the square of its matched words."""
    held = Counter(note for word in words for note in word.notes)
    totals = dict.fromkeys(held, 0)
    for word in words:
        for note, value in word.notes.items():
            totals[note] += value * word.idf
    # A whole title stands for all the words at once.
    idf = sum(word.idf for word in words)
    for note, value in title.notes.items():
        totals[note] = totals.get(note, 0) + value * idf
        held[note] = len(words)
    scores = {note: total * held[note] ** 2 for note, total in totals.items()}
    # A note with exactly this title comes before all others.
    best = max(scores.values(), default=0)
    return scores | {
        n: scores[n] + best for n, value in title.notes.items() if value == _EXACT_TITLE
    }


def final_score(score: int, adjacent_pairs: int, words: int) -> float:
    """Scale a score, and add up to half for words that are adjacent as in the query.

    Three or more words that all stand in order are rarely chance, and count far more.
    """
    pairs = max(words - 1, 1)
    halves = 2 * pairs + adjacent_pairs * (_IN_ORDER if adjacent_pairs == pairs > 1 else 1)
    return score * halves / (2 * pairs * max(words, 1) ** 2 * _READABLE_SCALE)


def rank_passages(passages: Iterable[int], words: list[WordMatches]) -> list[int]:
    """Sort a note's passages by the IDF of the words that they match, then by weight."""

    def sort_key(passage: int) -> tuple[int, int]:
        held = [word for word in words if passage in word.passages]
        return sum(w.idf for w in held), sum(w.passages[passage] * w.idf for w in held)

    return sorted(passages, key=sort_key, reverse=True)


class Ranking(NamedTuple):
    """The notes that may match a query, before any of their text is read."""

    notes: list[int]
    """Best first, and in the order of their paths where scores are equal."""
    scores: dict[int, int]
    words: list[WordMatches]
    matched: MatchedTerms
    checks: list[PhraseCheck]
    corrections: tuple[str, ...]


def rank(index: IndexReader, query: Query) -> Ranking:
    """Match, score and filter the notes for a query."""
    expansions = [found for word in query.words for found in expand(index, word)]
    words = [_word_matches(index, expansion) for expansion in expansions]
    checks = [prepare_phrase(index, phrase) for phrase in query.phrases]
    scores = _scores(index, query, expansions, words)
    notes = sorted(apply_filters(index, set(scores), query, checks))
    notes.sort(key=scores.__getitem__, reverse=True)
    matched = {row.term: number for number, found in enumerate(expansions) for row, _ in found.rows}
    corrections = tuple(found.correction for found in expansions if found.correction)
    return Ranking(notes, scores, words, matched, checks, corrections)


def _scores(
    index: IndexReader, query: Query, expansions: list[Expansion], words: list[WordMatches]
) -> dict[int, int]:
    if words:
        title = expand_title(index, query.typed, expansions)
        return _note_scores(words, _word_matches(index, title))
    # Filters alone list their notes.
    lists = any(not wanted.excluded for wanted in query.filters)
    return dict.fromkeys(range(index.note_count), 0) if lists else {}


def apply_filters(
    index: IndexReader, notes: set[int], query: Query, checks: list[PhraseCheck]
) -> set[int]:
    """Return the notes that pass the filters and exclusions, and may have the phrases."""
    for wanted in query.filters:
        matching = matching_notes(index, wanted)
        notes = notes - matching if wanted.excluded else notes & matching
    for word in query.excluded:
        notes -= index.notes_in(row for row, _ in look_up(index, word))
    for phrase, candidates in checks:
        if not phrase.excluded:
            notes &= {index.note_of[passage] for passage in candidates}
    return notes
