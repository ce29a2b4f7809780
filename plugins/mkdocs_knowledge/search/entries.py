"""What the search knows about a note."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Section:
    """The plain text under one heading. The text above the first heading has no anchor."""

    anchor: str
    heading: str
    text: str


@dataclass(frozen=True, slots=True)
class Entry:
    """One searchable note. `url` is relative to the site's root, and percent-encoded."""

    path: str
    url: str
    title: str
    aliases: tuple[str, ...]
    tags: tuple[str, ...]
    categories: tuple[str, ...]
    description: str
    sections: tuple[Section, ...]
