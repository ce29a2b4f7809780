"""An entry's versions, and the differences between them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import unified_diff

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.memory.entries.notes import source_of
from mkdocs_knowledge.memory.entries.snapshot import find_entry
from mkdocs_knowledge.memory.entries.store import EntryRecord, MemoryStore, timestamp
from mkdocs_knowledge.problems import UsageError

_TOO_MUCH = "Too much has changed to show it here."

_MAX_DIFF_WORK = 20_000_000  # Lines times changed lines, which is what difflib's time grows with.


@dataclass(frozen=True, slots=True)
class EntryVersion:
    """One version of an entry, with its changes from the one before."""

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
class EntryHistory:
    """All versions of an entry, oldest first."""

    id: str
    name: str
    versions: list[EntryVersion]
    edited_notes: list[str]
    """Where the notes are kept that a person had edited before accepting a new version."""

    def lines(self) -> Iterator[str]:
        for version in self.versions:
            yield from version.lines()
        yield from (f"An edited note is kept as {file}" for file in self.edited_notes)


def history_of(contexts: Sequence[Context], typed: str) -> EntryHistory:
    """Return the history of the entry with this id, path or name."""
    store, name = find_entry(contexts, typed) or (None, "")
    if not store or not (record := store.records.get(name)):
        raise UsageError(f"There is no entry `{typed}`. `knowledge memory list` names them.")
    edits = [str(store.content_file(edit)) for edit in record.edits]
    return EntryHistory(record.id, record.name, list(_versions(store, record)), edits)


def _versions(store: MemoryStore, record: EntryRecord) -> Iterator[EntryVersion]:
    before = ""
    for revision in record.revisions:
        number, facts = revision.number, revision.facts
        kept = source_of(store, record, revision)
        text = before if kept is None else kept
        yield EntryVersion(
            revision=number,
            version=facts.version,
            at=timestamp(revision.at),
            trace=facts.trace,
            agent=facts.agent,
            is_shown=number == record.shown,
            file=str(store.content_file(revision.content)),
            changes="its content was deleted" if kept is None else change_summary(before, text),
            diff=diff(before, text, f"{record.name}@{number - 1}", f"{record.name}@{number}"),
        )
        before = text


def change_summary(old: str, new: str) -> str:
    """Describe a change by its numbers of added and removed lines."""
    added, removed = _counts(old.splitlines(), new.splitlines())
    if added or removed:
        return f"{added:,} added and {removed:,} removed lines"
    return "the same text" if old.rstrip() == new.rstrip() else "lines in another order"


def diff(old: str, new: str, old_name: str, new_name: str) -> str | None:
    """Return a unified diff, or None if that would take too long."""
    before, after = old.splitlines(), new.splitlines()
    moved = sum(a != b for a, b in zip(before, after, strict=False))
    changed = sum(_counts(before, after)) or moved
    if len(before) * min(changed, moved) > _MAX_DIFF_WORK:
        return None
    return "\n".join(unified_diff(before, after, old_name, new_name, lineterm=""))


def _counts(before: list[str], after: list[str]) -> tuple[int, int]:
    old, new = Counter(before), Counter(after)
    return (new - old).total(), (old - new).total()
