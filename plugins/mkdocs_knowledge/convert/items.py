"""The results of a conversion: items, their attachments and failures. All of it is untrusted."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

ATTACHMENT_SCHEME = "attachment:"
"""With a percent-encoded name, the address of one of the item's own attachments."""
ITEM_SCHEME = "item:"
"""With a percent-encoded key or name, the address of another item. It becomes a wiki-link."""


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file that belongs to an item."""

    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Item:
    """One document, page, mail or day of a chat, which becomes one note."""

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
    warning: tuple[str, str] | None = None
    """A cause and a remedy, if it may have been read badly."""
    hashed_text: str = ""
    """What its hash is taken of in place of `markdown`, so that a new layout is no new version."""
    file: Path | None = field(default=None, compare=False)
    """The file that it was read from. If git ignores that, it is made to ignore the note too."""


@dataclass(frozen=True, slots=True)
class Failure:
    """One item that could not be read. The others go on."""

    place: str
    """A file's path, with its line if that is known, or an address."""
    cause: str
    remedy: str


class SourceError(Exception):
    """A file, a source or a service cannot be read any further."""

    pause: float | None = None
    """How many seconds a server has asked us to wait."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy


Ocr = Callable[[bytes], str]
"""An image's text. Raises `SourceError` if there is no way to read it."""
