"""A parsed note: HTML in which every reference is a numbered placeholder."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NewType, TypeAlias

from markdown.extensions.toc import slugify_unicode

Anchor = NewType("Anchor", str)
"""The id of an element. The empty one is the page's top."""

PLACEHOLDER = "knowledge:"
"""With a number, this stands in for the address of the reference that has that index."""

Slugify: TypeAlias = Callable[[str, str], str]


class Role(Enum):
    LINK = auto()
    """`<a href="knowledge:N">`"""
    TAG = auto()
    """A link to a tag's page."""
    MEDIA = auto()
    """`src="knowledge:N"`, or another attribute that loads a file."""
    EMBED = auto()
    """`<span data-embed="knowledge:N"></span>`: what it becomes depends on its target."""


@dataclass(frozen=True, slots=True)
class Reference:
    role: Role
    target: str
    """A name or a path, decoded. It is empty for the note itself."""
    fragment: str = ""
    query: str = ""
    wiki: bool = True
    """False for Markdown and HTML, which try the relative path first."""
    label: str = ""
    width: str = ""
    height: str = ""


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    anchor: Anchor
    text: str
    label: str | None
    """What the table of contents shows, or None if it is left out there."""


@dataclass(frozen=True, slots=True)
class Mention:
    """A link or an embed, with the sentence around it."""

    reference: int
    before: str
    label: str
    after: str


@dataclass(frozen=True, slots=True)
class SectionText:
    """The plain text under one heading."""

    anchor: Anchor
    heading: str
    text: str


@dataclass(frozen=True, slots=True)
class Document:
    html: str
    """Holds one `h1` if the note has a title heading, and else none."""
    title: str
    """That heading's text."""
    references: tuple[Reference, ...]
    headings: tuple[Heading, ...]
    anchors: Mapping[str, Anchor]
    """Every id, by its folded form and as it stands."""
    mentions: tuple[Mention, ...]
    passages: tuple[SectionText, ...]
    summary: str
    tags: tuple[str, ...]
    fault: str = ""
    """Why the note is shown as plain text, if it is."""


class References(list[Reference]):
    """A document's references, while they are collected."""

    def placeholder(self, reference: Reference) -> str:
        self.append(reference)
        return f"{PLACEHOLDER}{len(self) - 1}"


@lru_cache(maxsize=4096)  # Notes that are made from a template share their headings.
def slug(text: str, slugify: Slugify, separator: str = "-") -> str:
    """MkDocs' own id, with non-Latin letters kept where that would be left with nothing."""
    usual = slugify(text, separator)
    return usual if usual.strip(separator) else slugify_unicode(text, separator) or usual
