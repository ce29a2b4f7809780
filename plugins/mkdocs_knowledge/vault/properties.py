"""A note's properties: its frontmatter and its folders' defaults, as one typed value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from mkdocs_knowledge.vault.dates import Date

UNTYPED = "Untyped"
"""Open Knowledge Format requires a `type`, so an export gives this to a note that has none."""
SOURCE_CONTEXT = "source_context"
"""The key that every note has which ingestion has written or enriched."""


class Flavor(StrEnum):
    OBSIDIAN = "obsidian"
    MKDOCS = "mkdocs"


@dataclass(frozen=True, slots=True)
class Relation:
    """A property that names another note, a file or an address."""

    key: str
    """The property: `people`, `projects`, `links`, `resource`, `sources`, or any other."""
    target: str
    """As typed: a wiki-link, a path, a name or an address."""
    line: int
    name: str = ""
    """The kind of relation, for `links`."""
    title: str = ""
    """What to call the target, for `sources`."""


@dataclass(frozen=True, slots=True)
class Act:
    """Who generated or verified a note, and when."""

    by: str
    at: Date | None


@dataclass(frozen=True)
class Properties:
    title: str = ""
    description: str = ""
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    """The type stands in where no category is given."""
    type: str = ""
    created: Date | None = None
    updated: Date | None = None
    permalink: str = ""
    redirect_from: tuple[str, ...] = ()
    """Its old URLs or paths, as they were typed."""
    flavor: Flavor | None = None
    searchable: bool = True
    unlisted: bool = False
    relations: tuple[Relation, ...] = ()
    generated: Act | None = None
    verified: tuple[Act, ...] = ()
    status: str = ""
    stale_after: Date | None = None
    data: Mapping[str, object] = field(default_factory=dict)
    """Every key, known or not, with its value as YAML types it."""
    lines: Mapping[str, int] = field(default_factory=dict)
    """The line of each of the note's own keys, in lower case."""
