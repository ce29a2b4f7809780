"""Finds a query's words in a passage, and chooses the section to open and the text to quote."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from mkdocs_knowledge.search.documents import Passage, Piece
from mkdocs_knowledge.text.tokens import Token, is_unspaced, tokenize

MatchedTerms = Mapping[str, int]
"""For each term that matched, the number of the query's word that it stands for."""

_MAX_SHORT_LENGTH = 3
_LENGTH = 180
_LEAD_IN = 40
_MAX_CUT_WORD_LENGTH = 20


class _Match(NamedTuple):
    start: int
    end: int
    word: int


def _matches_in(text: str, matched: MatchedTerms) -> list[_Match]:
    return [
        _Match(start, end, matched[term])
        for start, end, terms in _tokens(text)
        for term in terms
        if term in matched
    ]


@lru_cache(maxsize=64)
def _tokens(text: str) -> list[Token]:
    """Tokenize with a cache, since a result's text is read for its score and its snippet."""
    return list(tokenize(text))


def adjacent_pairs(passage: Passage, matched: MatchedTerms) -> int:
    """Count the query's words that the next one follows, with only short words between them."""
    followed = set()
    body = [text for _, *texts in passage.pieces for text in texts]
    for texts in ([passage.title], *([label] for label in passage.labels), body):
        before: set[int] = set()
        for token in chain.from_iterable(map(_tokens, texts)):
            words = {matched[term] for term in token.terms if term in matched}
            followed |= {word for word in before if word + 1 in words}
            before = words | before if _is_short(token) else words
    return len(followed)


def _is_short(token: Token) -> bool:
    return all(len(term) <= _MAX_SHORT_LENGTH and not is_unspaced(term) for term in token.terms)


class Snippet(NamedTuple):
    """A quotation, and the section that it is from."""

    anchor: str
    heading: str
    text: str


class _Window(NamedTuple):
    """A place to quote from, with the words that are near it or in its heading."""

    piece: Piece
    start: int
    words: set[int]
    in_heading: int
    span: int


def make_snippet(passage: Passage, matched: MatchedTerms) -> Snippet:
    """Quote the part of a passage that has most of the query's words."""
    in_title = _words_in(_matches_in(passage.title, matched))

    def sort_key(window: _Window) -> tuple[int, ...]:
        return len(window.words - in_title), len(window.words), window.in_heading, -window.span

    windows = (window for piece in passage.pieces for window in _windows(piece, matched))
    best = max(windows, key=sort_key, default=None)
    if best is None or best.words <= in_title:
        # The reader asked for the note itself, so it opens at the top.
        opening = next((text for _, _, text in passage.pieces if text), "")
        return Snippet("", "", quote(opening, 0))
    anchor, heading, text = best.piece
    return Snippet(anchor, heading, quote(text, best.start))


def _words_in(found: list[_Match]) -> set[int]:
    return {match.word for match in found}


def _windows(piece: Piece, matched: MatchedTerms) -> Iterator[_Window]:
    _, heading, text = piece
    in_heading = _words_in(_matches_in(heading, matched))
    yield _Window(piece, 0, in_heading, len(in_heading), _LENGTH)
    found = _matches_in(text, matched)
    for position, first in enumerate(found):
        seen, span = set(), 0
        for match in found[position:]:
            if match.end - first.start > _LENGTH - _LEAD_IN:
                break
            if match.word not in seen:
                seen.add(match.word)
                span = match.start - first.start
        yield _Window(piece, first.start, seen | in_heading, len(in_heading), span)


def quote(text: str, match: int) -> str:
    """Return the text around a position, from its block's start if near, in whole words."""
    start = text.rfind("\n", 0, match) + 1
    lead = ""
    if match - start > _LEAD_IN:
        space = text.find(" ", match - _LEAD_IN, match)
        start, lead = (space + 1 if space >= 0 else match - _LEAD_IN // 2), "… "
    end, tail = start + _LENGTH, ""
    if end < len(text):
        space = text.rfind(" ", end - _MAX_CUT_WORD_LENGTH, end)
        end, tail = (space if space >= 0 else end), " …"
    return lead + " ".join(text[start:end].split()) + tail
