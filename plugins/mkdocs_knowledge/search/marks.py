"""Where a query's words stand in a text."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from mkdocs_knowledge.search.passages import Passage, texts_of
from mkdocs_knowledge.text.tokens import Token, tokenize

Wanted = Mapping[str, int]
"""For each term that matched, the number of the query's word that it stands for."""


class Mark(NamedTuple):
    start: int
    end: int
    position: int
    word: int


def marks_in(text: str, wanted: Wanted) -> list[Mark]:
    return [
        Mark(start, end, position, wanted[term])
        for position, (start, end, terms) in enumerate(_tokens(text))
        for term in terms
        if term in wanted
    ]


@lru_cache(maxsize=64)
def _tokens(text: str) -> list[Token]:
    """A result's text is read twice: for its score, and for its snippet."""
    return list(tokenize(text))


def neighbours(passage: Passage, wanted: Wanted) -> int:
    """How many of the query's words are, somewhere, directly followed by the next one."""
    followed = set()
    for text in texts_of(passage):
        placed = {(mark.position, mark.word) for mark in marks_in(text, wanted)}
        followed |= {word for position, word in placed if (position + 1, word + 1) in placed}
    return len(followed)
