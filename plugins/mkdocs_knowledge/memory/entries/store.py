"""The memory's state on disk: entries' revisions, submitted bytes and the review queue."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct, field

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.memory.entries.submissions import (
    EntryMetadata,
    ReviewReason,
    Submission,
    is_id,
)
from mkdocs_knowledge.memory.state import locked, state_file, state_to_write
from mkdocs_knowledge.paths import ROOT, VaultPath
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.storage.atomic import create_file, put_file
from mkdocs_knowledge.storage.cache import Cache
from mkdocs_knowledge.storage.formats import checksum, decode_state, encode_state

FORMAT = 1

_DUPLICATES_KEY = "duplicates-1"


class Revision(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """One stored version of an entry."""

    number: int
    at: datetime
    content: str
    """The checksum of what was submitted, under which that is kept."""
    text: str
    """A checksum that is the same in any encoding and with any line ends."""
    claimed: EntryMetadata
    facts: EntryMetadata
    """After classification and corrections, and before a person's annotations."""
    corrections: tuple[str, ...] = ()
    retries: int = 0
    retry_seconds: float = 0
    model_failed: bool = False


class _Stored(Struct, kw_only=True):
    version: int = FORMAT
    id: str = ""


class EntryRecord(_Stored, kw_only=True):
    """An entry's revisions, and the state of its note."""

    name: str
    place: str
    path: VaultPath
    revisions: list[Revision] = []
    shown: int = 0
    """The revision that the note holds. A later one waits for a person."""
    written: EntryMetadata = field(default_factory=EntryMetadata)
    """The metadata last written to the note, by which a person's edits are detected."""
    annotations: EntryMetadata = field(default_factory=EntryMetadata)
    edits: list[str] = []
    """The checksums of notes that a person had edited before a new version replaced them."""


class ReviewCase(_Stored, kw_only=True):
    """An item of the review queue."""

    name: str
    place: str
    at: datetime
    content: str
    claimed: EntryMetadata
    annotations: EntryMetadata = field(default_factory=EntryMetadata)
    faults: list[ReviewReason]
    is_stored: bool = False
    """Whether it is about an entry, whose id it has, rather than a rejected submission."""


_Item = TypeVar("_Item", bound=_Stored)


class JsonFolder(Generic[_Item]):
    """One JSON file for each item, so that a write takes constant time and git can merge."""

    def __init__(self, context: Context, folder: str, kind: type[_Item]) -> None:
        self._context, self._folder, self._kind = context, folder, kind

    def get(self, name: str) -> _Item | None:
        with suppress(FileNotFoundError):
            return self._read(self._file(name)) if is_id(name) else None
        return None

    def all(self) -> list[_Item]:
        files = sorted(state_file(self._context, self._folder).glob("*.json"))
        return [each for file in files if (each := self.get(file.stem))]

    def put(self, item: _Item) -> None:
        put_file(
            state_to_write(self._context, f"{self._folder}/{item.id}.json"), encode_state(item)
        )

    def remove(self, name: str) -> None:
        self._file(name).unlink(missing_ok=True)

    def _file(self, name: str) -> Path:
        return state_file(self._context, f"{self._folder}/{name}.json")

    def _read(self, file: Path) -> _Item:
        try:
            return decode_state(file, file.read_bytes(), self._kind, FORMAT)
        except ValueError as error:
            raise UsageError(f"{file} is damaged ({error}). Restore it.") from None


class DuplicateKey(_Stored, kw_only=True):
    """Maps a hash of a file's content and origin to the entry that has them."""

    entry: str


class MemoryStore:
    """The files in one context's `.memory/`."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.records = JsonFolder(context, "entries", EntryRecord)
        self.queue = JsonFolder(context, "queue", ReviewCase)
        self.dismissed = JsonFolder(context, "dismissed", ReviewCase)
        self.duplicate_keys = JsonFolder(context, "known", DuplicateKey)

    def keep(self, content: bytes) -> str:
        """Store bytes under their checksum, and return that."""
        name = content_hash(content)
        create_file(state_to_write(self.context, f"content/{name}"), content)
        return name

    def submission(
        self, stored: EntryRecord | ReviewCase, content: str, claimed: EntryMetadata
    ) -> Submission:
        """Rebuild the original submission from its stored bytes."""
        return Submission(
            stored.name, self.content_file(content).read_bytes(), claimed, stored.place
        )

    def content_file(self, name: str) -> Path:
        return state_file(self.context, f"content/{Path(name).name}")


def content_hash(content: bytes) -> str:
    """Return the checksum without its prefix, since it is also the name of a file."""
    return checksum(content).removeprefix("sha256:")


def timestamp(at: datetime) -> str:
    return f"{at:%Y-%m-%dT%H:%M:%SZ}"


def skipped_duplicates(store: MemoryStore) -> int:
    """Return how many duplicates this machine has skipped."""
    return int(_cache(store.context).read(_DUPLICATES_KEY) or 0)


def count_duplicates(store: MemoryStore, more: int) -> None:
    """Add to that count. It is kept in the cache, so that a rerun changes no file."""
    if more:
        cache = _cache(store.context)
        with locked(store.context):
            cache.update({_DUPLICATES_KEY: b"%d" % (int(cache.read(_DUPLICATES_KEY) or 0) + more)})


def _cache(context: Context) -> Cache:
    """Return the whole context's cache, whichever part of it a command was given."""
    from mkdocs_knowledge.workspace import Audience, Workspace  # Most writes need none.

    project = replace(context.project, within=ROOT, default=None)
    contexts = [context.name] if context.scope.contexts else []
    return Workspace(project, Audience.OWNER, contexts).cache("memory")
