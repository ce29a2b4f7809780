"""Splits text into sentences, and finds known phrases among its words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

ABBREVIATION = (
    r"\b(?:e\. ?g|i\. ?e|z\. ?b|o\. ?ä|u\. ?a|d\. ?h|[bm]\. ?(?:sc|eng)|[bm]\.[as]|ph\. ?d)\b\.?"
    r"|\b(?:etc|bzw|ca|min|mind|max|incl|inkl|ggf|bspw|vs|approx|dr|prof|dipl|sr|jr|inc|ltd)\."
)
_SENTENCE_END = re.compile(rf"(?i:{ABBREVIATION})|(?P<end>[.!?])\s+(?=[^\Wa-zäöü]|\.NET)")
_INITIAL = re.compile(r"(?<![\w+#])[A-Z]\. ([^\W\d]+)")
_NO_SURNAME = re.compile(r"\w{3}(?:[ae]nc[ey]|ity|tion|ous|ants|ates|ment|ally|ung|keit)$|^[A-Z]+$")
_OPENS_A_SENTENCE = frozenset(
    "a an the you your we our it this if in as experience knowledge familiarity strong good "
    "excellent fluent solid bonus ideally nice please also du sie wir dein deine ihr ihre das die "
    "der ein eine erfahrung erfahrungen kenntnisse sehr gute außerdem zudem idealerweise".split()
)


_Value = TypeVar("_Value")


class PhraseTrie(Generic[_Value]):
    """Maps phrases to values. A phrase is a sequence of words, which the caller has normalized."""

    __slots__ = ("_children", "_value")

    def __init__(self) -> None:
        self._children: dict[str, PhraseTrie[_Value]] = {}
        self._value: _Value | None = None

    def add(self, phrase: Iterable[str], value: _Value) -> None:
        """Store a value. A phrase that is added twice keeps its first value."""
        node = self
        for word in phrase:
            node = node._children.setdefault(word, PhraseTrie())
        if node._value is None:
            node._value = value

    def longest_at(self, words: Sequence[str], start: int) -> tuple[int, _Value] | None:
        """Return the end and the value of the longest phrase that begins at `words[start]`."""
        node, longest = self, None
        for position in range(start, len(words)):
            if words[position] not in node._children:
                break
            node = node._children[words[position]]
            if node._value is not None:
                longest = position + 1, node._value
        return longest

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, _Value]]:
        """Yield the start, end and value of each longest phrase. Matches do not overlap."""
        end = 0
        for start, word in enumerate(words):
            if start >= end and word in self._children and (match := self.longest_at(words, start)):
                end, value = match
                yield start, end, value


def sentences(text: str) -> Iterator[str]:
    """Yield the sentences of English or German text. Abbreviations and initials end none."""
    start = 0
    for found in _SENTENCE_END.finditer(text):
        if found["end"] and not is_initial(text, found.start() - 1):
            yield text[start : found.end("end")]
            start = found.end()
    if rest := text[start:].strip():
        yield rest


def is_initial(text: str, position: int) -> bool:
    """Whether this is the `R` of "R. Smith", and not that of "and R. You will"."""
    if not (found := _INITIAL.match(text, max(position, 0))) or not found[1][0].isupper():
        return False
    return not (found[1].lower() in _OPENS_A_SENTENCE or _NO_SURNAME.search(found[1]))
