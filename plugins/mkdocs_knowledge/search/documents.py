"""The documents that are indexed, and the passages that they are cut into.

Showing a match deep in a long note then costs one small file.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

PASSAGE_LENGTH = 1500
MAX_NAME_LENGTH = 1000
"""Titles and headings are repeated with each passage, so their length must be bounded."""

# Where to cut a long section, best first. A phrase that spans a cut cannot be found.
_BREAKS = ("\n", ". ", "。", " ")

Piece = tuple[str, str, str]
"""A section's anchor and heading, with all or some of its text."""

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class DocumentSection:
    """The plain text under one heading. The text above the first heading has no anchor."""

    anchor: str
    heading: str
    text: str


@dataclass(frozen=True, slots=True)
class SearchDocument:
    """One searchable note. `url` is relative to the site's root, and percent-encoded."""

    path: str
    url: str
    title: str
    aliases: tuple[str, ...]
    tags: tuple[str, ...]
    categories: tuple[str, ...]
    description: str
    sections: tuple[DocumentSection, ...]
    link_labels: tuple[str, ...] = ()
    """What other notes call it: each label once for every note that uses it."""
    language: str = ""
    """Empty for the language of the site."""


class Passage(NamedTuple):
    """A part of a note, with all that a result shows. Only the first has the labels."""

    path: str
    url: str
    title: str
    labels: tuple[str, ...]
    pieces: list[Piece]


def split_passages(document: SearchDocument) -> list[Passage]:
    """Cut a document into passages of at most about `PASSAGE_LENGTH` characters."""
    groups = pack(_pieces(document), lambda piece: len(piece[1]) + len(piece[2]), PASSAGE_LENGTH)
    title = document.title[:MAX_NAME_LENGTH]
    labels = (*document.aliases, *document.tags, *document.categories)
    return [
        Passage(document.path, document.url, title, () if number else labels, pieces)
        for number, pieces in enumerate(groups)
    ]


def texts_of(passage: Passage) -> Iterator[str]:
    """Yield each searchable text of a passage."""
    yield passage.title
    yield from passage.labels
    for _, heading, text in passage.pieces:
        yield heading
        yield text


def _pieces(document: SearchDocument) -> Iterator[Piece]:
    if document.description:
        for text in _split_text(document.description):
            yield "", "", text
    for section in document.sections:
        if section.heading or section.text:
            for text in _split_text(section.text):
                yield section.anchor, section.heading[:MAX_NAME_LENGTH], text


def _split_text(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > PASSAGE_LENGTH:
        end = _last_break(text, start + PASSAGE_LENGTH // 3, start + PASSAGE_LENGTH)
        yield text[start:end]
        start = end
    yield text[start:]


def _last_break(text: str, start: int, end: int) -> int:
    for mark in _BREAKS:
        if (found := text.rfind(mark, start, end)) >= 0:
            return found + len(mark)
    return end


def pack(items: Iterable[Item], size_of: Callable[[Item], int], limit: int) -> list[list[Item]]:
    """Group neighbouring items so that no group's size exceeds the limit.

    There is always a group, and an item over the limit gets one of its own.
    """
    groups: list[list[Item]] = [[]]
    filled = 0
    for item in items:
        size = size_of(item)
        if filled and filled + size > limit:
            groups.append([])
            filled = 0
        groups[-1].append(item)
        filled += size
    return groups
