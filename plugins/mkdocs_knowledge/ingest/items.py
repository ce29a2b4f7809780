"""What a source gives: the one interface between the sources and the rest of ingestion.

All that is in an item is untrusted. The pipeline, and no source, decides where it is stored, makes
its Markdown harmless and names its files.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from mkdocs_knowledge.convert.items import (
    ATTACHMENT_SCHEME,
    ITEM_SCHEME,
    Attachment,
    Failure,
    Item,
    Ocr,
    SourceError,
)

__all__ = [
    "ATTACHMENT_SCHEME",
    "ITEM_SCHEME",
    "Attachment",
    "Failure",
    "Item",
    "Ocr",
    "Restricting",
    "Run",
    "Source",
    "SourceError",
    "Unchanged",
]


@dataclass(frozen=True, slots=True)
class Unchanged:
    """An item that was not read, because its version is the one that is stored."""

    key: str


@dataclass(frozen=True)
class Run:
    """What a source may know about the run that it is a part of."""

    folder: Path
    """That of `sources.yaml`, from which relative paths start."""
    versions: Mapping[str, str]
    """Those of this source's stored items, by their keys."""
    ocr: Ocr


class Source(Protocol):
    """Gives items.

    It is registered by its `type` in the entry points `mkdocs_knowledge.sources`.
    """

    def __init__(self, params: Mapping[str, object]) -> None:
        """Check the parameters, and contact nothing. Raise ValueError with a name, not a value."""

    def items(self, run: Run) -> Iterator[Item | Unchanged | Failure]: ...


@runtime_checkable
class Restricting(Protocol):
    """A source whose items can be closed to most readers later on, without a new version."""

    def restrictions(self, keys: Iterable[str]) -> Iterator[tuple[str, bool]]:
        """Yield each key with whether its item is restricted now, or no longer visible."""
