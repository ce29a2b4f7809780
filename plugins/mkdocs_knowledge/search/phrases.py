"""Phrases. The index has no positions: it names the likely passages, and their text decides."""

from typing import NamedTuple

from mkdocs_knowledge.search.expansion import look_up
from mkdocs_knowledge.search.passages import Passage, texts_of
from mkdocs_knowledge.search.query import Phrase
from mkdocs_knowledge.search.stored import StoredIndex
from mkdocs_knowledge.text.tokens import phrase_key


class PhraseCheck(NamedTuple):
    phrase: Phrase
    likely: set[int]
    """The passages that hold all its words."""


def prepare(index: StoredIndex, phrase: Phrase) -> PhraseCheck:
    holding = (
        {passage for row, _ in look_up(index, word) for passage, _ in row.postings()}
        for word in phrase.words
    )
    return PhraseCheck(phrase, set.intersection(*holding))


def passage_to_show(
    index: StoredIndex, numbers: list[int], checks: list[PhraseCheck]
) -> int | None:
    """Of one note's passages, best first, the one to show; nothing if a phrase rules it out."""
    shown = numbers[0]
    for phrase, likely in reversed(checks):
        found = next((n for n in numbers if n in likely and _holds(index.passage(n), phrase)), None)
        if (found is not None) == phrase.excluded:
            return None
        shown = shown if found is None else found
    return shown


def _holds(passage: Passage, phrase: Phrase) -> bool:
    return any(phrase.key in phrase_key(text) for text in texts_of(passage))
