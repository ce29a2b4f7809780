"""What a source gives: the one interface between the sources and the rest of ingestion.

All that is in an item is untrusted. The pipeline, and no source, decides where it is stored, makes
its Markdown harmless and names its files.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Protocol, runtime_checkable

ATTACHMENT_SCHEME = "attachment:"
"""With a percent-encoded name, the address of one of the item's own attachments."""
ITEM_SCHEME = "item:"
"""With a percent-encoded key or name, the address of another item. It becomes a wiki-link."""


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Item:
    key: str
    """What identifies it within its source for good, such as a page's id or a message id."""
    title: str
    markdown: str
    version: str = ""
    """Changes whenever the item does. With it, the next run can tell that without reading it."""
    names: tuple[str, ...] = ()
    """What else other items may call it, where they cannot know its key."""
    origin: Mapping[str, str] = field(default_factory=dict)
    """For the note's `source` property: `url`, `file`, `space` and the like. Never a secret."""
    created: datetime | None = None
    updated: datetime | None = None
    description: str = ""
    category: str = ""
    tags: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    """Those whom the source itself names, such as a mail's sender or a chat's members."""
    attachments: tuple[Attachment, ...] = ()
    ocr_failed: bool = False
    restricted: bool = False
    """Upstream shows it only to some people, so its source's `shareable: true` must pass it by."""
    encoding: str = ""
    """The one that had to be guessed, if its file is not Unicode and declares none."""
    file: Path | None = field(default=None, compare=False)
    """The file that it was read from. If git ignores that, it is made to ignore the note too."""


@dataclass(frozen=True, slots=True)
class Unchanged:
    """An item that was not read, because its version is the one that is stored."""

    key: str


@dataclass(frozen=True, slots=True)
class Failure:
    """One item that could not be read. The others go on."""

    place: str
    """A file's path, with its line if that is known, or an address."""
    cause: str
    remedy: str


class SourceError(Exception):
    """Nothing more can be had from a file or a source."""

    pause: float | None = None
    """How many seconds a server has asked us to wait."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy


Ocr = Callable[[bytes], str]
"""An image's text. Raises `SourceError` if there is no way to read it."""


@dataclass(frozen=True)
class Run:
    """What a source may know about the run that it is a part of."""

    folder: Path
    """That of `sources.yaml`, from which relative paths start."""
    versions: Mapping[str, str]
    """Those of this source's stored items, by their keys."""
    ocr: Ocr


class Source(Protocol):
    """Registered under its `type` in the entry point group `mkdocs_knowledge.sources`."""

    def __init__(self, params: Mapping[str, object]) -> None:
        """Raises ValueError, naming the parameter but never its value, and contacts nothing."""

    def items(self, run: Run) -> Iterator[Item | Unchanged | Failure]: ...


@runtime_checkable
class Restricting(Protocol):
    """A source whose items can be closed to most readers later on, without a new version."""

    def restrictions(self, keys: Iterable[str]) -> Iterator[tuple[str, bool]]:
        """Whether each is restricted now. One that the account can no longer see counts."""
