"""A passage and the terms that matched -> the section to open, and the words to quote."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from mkdocs_knowledge.search.documents import Passage, Piece, texts_of
from mkdocs_knowledge.text.tokens import Token, tokenize

Wanted = Mapping[str, int]
"""For each term that matched, the number of the query's word that it stands for."""

_LENGTH = 180
_LEAD_IN = 40
_LONGEST_CUT_WORD = 20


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


class Excerpt(NamedTuple):
    anchor: str
    heading: str
    snippet: str


class _Spot(NamedTuple):
    """A place to quote from, with the words that are near it or in its heading."""

    piece: Piece
    start: int
    words: set[int]
    in_heading: int
    span: int


def excerpt(passage: Passage, wanted: Wanted) -> Excerpt:
    in_title = _words_in(marks_in(passage.title, wanted))

    def merit(spot: _Spot) -> tuple[int, ...]:
        return len(spot.words - in_title), len(spot.words), spot.in_heading, -spot.span

    spots = (spot for piece in passage.pieces for spot in _spots_in(piece, wanted))
    best = max(spots, key=merit, default=None)
    if best is None or best.words <= in_title:
        # The reader asked for the note itself, so it opens at the top.
        opening = next((text for _, _, text in passage.pieces if text), "")
        return Excerpt("", "", quote(opening, 0))
    anchor, heading, text = best.piece
    return Excerpt(anchor, heading, quote(text, best.start))


def _words_in(marks: list[Mark]) -> set[int]:
    return {mark.word for mark in marks}


def _spots_in(piece: Piece, wanted: Wanted) -> Iterator[_Spot]:
    _, heading, text = piece
    in_heading = _words_in(marks_in(heading, wanted))
    yield _Spot(piece, 0, in_heading, len(in_heading), _LENGTH)
    marks = marks_in(text, wanted)
    for position, first in enumerate(marks):
        seen, span = set(), 0
        for mark in marks[position:]:
            if mark.end - first.start > _LENGTH - _LEAD_IN:
                break
            if mark.word not in seen:
                seen.add(mark.word)
                span = mark.start - first.start
        yield _Spot(piece, first.start, seen | in_heading, len(in_heading), span)


def quote(text: str, match: int) -> str:
    """Start at the match's own block if that is near, and never in the middle of a word."""
    start = text.rfind("\n", 0, match) + 1
    lead = ""
    if match - start > _LEAD_IN:
        space = text.find(" ", match - _LEAD_IN, match)
        start, lead = (space + 1 if space >= 0 else match - _LEAD_IN // 2), "… "
    end, tail = start + _LENGTH, ""
    if end < len(text):
        space = text.rfind(" ", end - _LONGEST_CUT_WORD, end)
        end, tail = (space if space >= 0 else end), " …"
    return lead + " ".join(text[start:end].split()) + tail
