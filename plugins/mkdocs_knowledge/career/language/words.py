"""Sentences and words, in which `C++`, `.NET` and `e.g.` stay whole and compounds come apart."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

Key = tuple[str, ...]
"""A name, as the keys of its words."""

_ABBREVIATION = (
    r"\b(?:e\. ?g|i\. ?e|z\. ?b|o\. ?ä|u\. ?a|d\. ?h|[bm]\. ?(?:sc|eng)|[bm]\.[as]|ph\. ?d)\b\.?"
    r"|\b(?:etc|bzw|ca|min|mind|max|incl|inkl|ggf|bspw|vs|approx|dr|prof|dipl|sr|jr|inc|ltd)\."
)
_WORD = re.compile(
    rf"{_ABBREVIATION}|(?<![\w.])\.net(?![^\W\d])|\band/or\b|\bund/oder\b"
    r"|(?P<word>[^\W_]+(?:\.(?:js|net|io)\b|\+\+|#(?![^\W\d]))?)"
    r"(?:['’][a-z]{1,2}\b|[*:_]in(?:nen)?\b|/-?in(?:nen)?\b|\(in\))?"
    r"|[,;:()/&]",
    re.IGNORECASE,
)
_COMPOUND = re.compile(r"(?i)(.{2,}?)(kenntnisse?n?|erfahrung(?:en)?|kompetenz|studium|umfeld)")
_SENTENCE_END = re.compile(rf"(?i:{_ABBREVIATION})|(?P<end>[.!?])\s+(?=[^\Wa-zäöü]|\.NET)")
_INITIAL = re.compile(r"(?<![\w+#])[A-Z]\. ([^\W\d]+)")
_NO_SURNAME = re.compile(r"\w{3}(?:[ae]nc[ey]|ity|tion|ous|ants|ates|ment|ally|ung|keit)$|^[A-Z]+$")
_OPENS_A_SENTENCE = frozenset(
    "a an the you your we our it this if in as experience knowledge familiarity strong good "
    "excellent fluent solid bonus ideally nice please also du sie wir dein deine ihr ihre das die "
    "der ein eine erfahrung erfahrungen kenntnisse sehr gute außerdem zudem idealerweise".split()
)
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


def sentences(text: str) -> Iterator[str]:
    start = 0
    for found in _SENTENCE_END.finditer(text):
        if found["end"] and not is_initial(text, found.start() - 1):
            yield text[start : found.end("end")]
            start = found.end()
    if rest := text[start:].strip():
        yield rest


def sentences_in(prose: str | None) -> Iterator[str]:
    """Of an entity's text, which may be wrapped."""
    return sentences(" ".join((prose or "").split()))


def is_initial(text: str, position: int) -> bool:
    """Whether this is the `R` of "R. Smith", and not that of "and R. You will"."""
    if not (found := _INITIAL.match(text, max(position, 0))) or not found[1][0].isupper():
        return False
    return not (found[1].lower() in _OPENS_A_SENTENCE or _NO_SURNAME.search(found[1]))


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
