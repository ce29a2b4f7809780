"""Sentences and words, in which `C++`, `.NET` and `e.g.` stay whole and compounds come apart."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mkdocs_knowledge.text.phrases import ABBREVIATION as _ABBREVIATION
from mkdocs_knowledge.text.phrases import sentences

Key = tuple[str, ...]
"""A name, as the keys of its words."""
_WORD = re.compile(
    rf"{_ABBREVIATION}|(?<![\w.])\.net(?![^\W\d])|\band/or\b|\bund/oder\b"
    r"|(?P<word>[^\W_]+(?:\.(?:js|net|io)\b|\+\+|#(?![^\W\d]))?)"
    r"(?:['’][a-z]{1,2}\b|[*:_]in(?:nen)?\b|/-?in(?:nen)?\b|\(in\))?"
    r"|[,;:()/&]",
    re.IGNORECASE,
)
_COMPOUND = re.compile(r"(?i)(.{2,}?)(kenntnisse?n?|erfahrung(?:en)?|kompetenz|studium|umfeld)")
_GERMAN = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


class Word(NamedTuple):
    key: str
    text: str
    start: int
    end: int


def words_of(text: str) -> list[Word]:
    return [word for found in _WORD.finditer(text) for word in _parts(found)]


def key_of(name: str) -> Key:
    return tuple(word.key for word in words_of(name))


def sentences_in(prose: str | None) -> Iterator[str]:
    """Of an entity's text, which may be wrapped."""
    return sentences(" ".join((prose or "").split()))


def _parts(found: re.Match[str]) -> Iterator[Word]:
    text, start = found["word"] or found[0], found.start()
    if len(text) > 8 and (compound := _COMPOUND.fullmatch(text)):
        yield Word(_folded(compound[1]), compound[1], start, start + compound.end(1))
        text, start = compound[2], start + compound.end(1)
    yield Word(_folded(text), text, start, found.end())


@lru_cache(maxsize=50_000)
def _folded(text: str) -> str:
    lower = unicodedata.normalize("NFKC", text).casefold().translate(_GERMAN)
    return lower[0] + lower[1:].replace(".", "").replace(" ", "")
