"""A query -> the notes that may answer it, ranked by the index alone."""

from typing import NamedTuple

from mkdocs_knowledge.search import ranking
from mkdocs_knowledge.search.expansion import Expansion, expand, expand_title, look_up
from mkdocs_knowledge.search.filters import matching_notes
from mkdocs_knowledge.search.marks import Wanted
from mkdocs_knowledge.search.phrases import PhraseCheck, prepare
from mkdocs_knowledge.search.query import Query
from mkdocs_knowledge.search.stored import StoredIndex


class Shortlist(NamedTuple):
    notes: list[int]
    """Best first, and in the order of their paths where scores are equal."""
    scores: dict[int, int]
    words: list[ranking.Matches]
    wanted: Wanted
    checks: list[PhraseCheck]


def shortlist(index: StoredIndex, query: Query) -> Shortlist:
    expansions = [found for word in query.words for found in expand(index, word)]
    words = [ranking.matches(index, expansion) for expansion in expansions]
    checks = [prepare(index, phrase) for phrase in query.phrases]
    scores = _scores(index, query, expansions, words)
    notes = sorted(narrow(index, set(scores), query, checks))
    notes.sort(key=scores.__getitem__, reverse=True)
    wanted = {row.term: number for number, found in enumerate(expansions) for row, _ in found.rows}
    return Shortlist(notes, scores, words, wanted, checks)


def _scores(
    index: StoredIndex, query: Query, expansions: list[Expansion], words: list[ranking.Matches]
) -> dict[int, int]:
    if words:
        title = expand_title(index, query.typed, expansions)
        return ranking.scores(words, ranking.matches(index, title))
    # Filters alone list their notes.
    lists = any(not wanted.excluded for wanted in query.filters)
    return dict.fromkeys(range(index.note_count), 0) if lists else {}


def narrow(
    index: StoredIndex, notes: set[int], query: Query, checks: list[PhraseCheck]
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
