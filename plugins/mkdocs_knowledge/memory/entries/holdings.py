"""All that a context's memory holds at one moment, for reports. Nothing here writes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PureWindowsPath

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.memory.entries.archive import Archive, Case, Record, Revision, moment
from mkdocs_knowledge.memory.entries.facts import Facts
from mkdocs_knowledge.memory.entries.notes import NoteFile, Notes
from mkdocs_knowledge.memory.events import Event, read_events
from mkdocs_knowledge.paths import name_of, stem
from mkdocs_knowledge.problems import UsageError


@dataclass(frozen=True)
class Entry:
    record: Record
    note: NoteFile

    @property
    def revision(self) -> Revision:
        return self.record.revisions[self.record.shown - 1]

    @cached_property
    def facts(self) -> Facts:
        """As its note has them, with whatever a person has changed."""
        return self.note.facts.over(self.revision.facts)

    def as_json(self) -> dict[str, object]:
        return {
            "id": self.record.id,
            "name": self.record.name,
            "path": self.note.path,
            "revision": self.revision.number,
            "at": moment(self.revision.at),
            **self.facts.known(),
        }

    def __str__(self) -> str:
        facts = self.facts
        origin = f"{facts.type} by {facts.agent} in {facts.module}, trace {facts.trace}"
        return f"{self.record.id}  {facts.title} ({origin})"


class Holdings:
    def __init__(self, home: Context) -> None:
        self.home, self.archive = home, Archive(home)

    @cached_property
    def records(self) -> list[Record]:
        return self.archive.records.all()

    @cached_property
    def entries(self) -> list[Entry]:
        """The newest first, and without those whose note a person has deleted."""
        notes = Notes(self.home)
        found = [Entry(record, note) for record in self.records if (note := notes.of(record))]
        return sorted(found, key=lambda entry: entry.revision.at, reverse=True)

    @cached_property
    def queue(self) -> list[Case]:
        return sorted(self.archive.queue.all(), key=lambda case: case.at)

    @cached_property
    def events(self) -> list[Event]:
        return read_events(self.home)


def find(
    homes: Sequence[Context], typed: str, *, cases: bool = False
) -> tuple[Archive, str] | None:
    """The id that is meant by an id, a note's path or a file's name, and where it is kept."""
    archives = [Archive(home) for home in homes]
    for search in (_by_id, _by_name):
        found = {name: each for each in archives for name in search(each, typed, cases)}
        if len(found) > 1:
            raise UsageError(f"`{typed}` fits {', '.join(sorted(found)[:10])}. Name one of them.")
        for name, archive in found.items():
            return archive, name
    return None


def _by_id(archive: Archive, typed: str, cases: bool) -> Iterator[str]:
    name = stem(typed)
    if archive.records.get(name) or (cases and archive.queue.get(name)):
        yield name


def _by_name(archive: Archive, typed: str, cases: bool) -> list[str]:
    """What waits for review comes first, and a file's whole path before its name."""
    waiting = _fitting(archive.queue.all(), typed) if cases else []
    return waiting or _fitting(archive.records.all(), typed)


def _fitting(filed: Sequence[Case | Record], typed: str) -> list[str]:
    path = "/" + PureWindowsPath(typed).as_posix().lstrip("/")
    named = [e for e in filed if name_of(path) == e.name or typed in (e.name, stem(e.name))]
    whole = [e for e in named if path.endswith(f"/{e.place.lstrip('/')}")]
    partly = [e for e in named if f"/{e.place}".endswith(path)]
    return [each.id for each in whole or partly or named]
