"""An entry's versions, and what changed from each to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.memory.entries.archive import Archive, Record, moment
from mkdocs_knowledge.memory.entries.differences import change_summary, diff
from mkdocs_knowledge.memory.entries.holdings import find
from mkdocs_knowledge.memory.entries.versions import source_of
from mkdocs_knowledge.problems import UsageError

_TOO_MUCH = "Too much has changed to show it here."


@dataclass(frozen=True, slots=True)
class Version:
    revision: int
    version: str
    at: str
    trace: str
    agent: str
    is_shown: bool
    """Whether it is the one in the note."""
    file: str
    """Where the submitted bytes are kept."""
    changes: str
    diff: str | None
    """From the version before, or from nothing. None if it would take too long to find."""

    def lines(self) -> Iterator[str]:
        origin = f"version {self.version}, {self.at}, by {self.agent} in trace {self.trace}"
        shown = " (in the note)" if self.is_shown else ""
        yield f"Revision {self.revision}{shown}: {origin}"
        yield f"{self.changes}; kept as {self.file}"
        if self.revision > 1:
            yield from (_TOO_MUCH if self.diff is None else self.diff).splitlines()
        yield ""


@dataclass(frozen=True, slots=True)
class History:
    id: str
    name: str
    versions: list[Version]
    edited_notes: list[str]
    """Where the notes are kept that a person had edited before accepting a new version."""

    def lines(self) -> Iterator[str]:
        for version in self.versions:
            yield from version.lines()
        yield from (f"An edited note is kept as {file}" for file in self.edited_notes)


def history_of(homes: Sequence[Context], typed: str) -> History:
    archive, name = find(homes, typed) or (None, "")
    if not archive or not (record := archive.records.get(name)):
        raise UsageError(f"There is no entry `{typed}`. `knowledge memory list` names them.")
    edits = [str(archive.content_file(edit)) for edit in record.edits]
    return History(record.id, record.name, list(_versions(archive, record)), edits)


def _versions(archive: Archive, record: Record) -> Iterator[Version]:
    before = ""
    for revision in record.revisions:
        number, facts = revision.number, revision.facts
        kept = source_of(archive, record, revision)
        text = before if kept is None else kept
        yield Version(
            revision=number,
            version=facts.version,
            at=moment(revision.at),
            trace=facts.trace,
            agent=facts.agent,
            is_shown=number == record.shown,
            file=str(archive.content_file(revision.content)),
            changes="its content was deleted" if kept is None else change_summary(before, text),
            diff=diff(before, text, f"{record.name}@{number - 1}", f"{record.name}@{number}"),
        )
        before = text
