"""Adds a version to an entry, and decides whether its note may show it. Callers hold the lock."""

from contextlib import suppress

from mkdocs_knowledge.ingest.artifacts import short_hash
from mkdocs_knowledge.memory.entries.archive import Archive, Record, Revision, Twin
from mkdocs_knowledge.memory.entries.facts import Facts, Fault
from mkdocs_knowledge.memory.entries.notes import NoteFile, new_note, renewed_note, shown_facts
from mkdocs_knowledge.memory.entries.reading import Content, read_content
from mkdocs_knowledge.memory.entries.submissions import entry_path
from mkdocs_knowledge.paths import fold
from mkdocs_knowledge.storage.atomic import create_file, replace_file
from mkdocs_knowledge.text.encoding import UneditableError

_ACCEPT = "Read it with `knowledge memory history`, and take it with `--accept`"


def is_known(record: Record, content: str, claimed: Facts) -> bool:
    """Whether it says nothing new, or replays an earlier run. To go back is a new version."""
    *earlier, latest = record.revisions
    if _repeats(latest, content, claimed):
        return True
    run = claimed.only(("trace", "version"))
    is_other_run = run.over(latest.claimed) != latest.claimed
    return is_other_run and any(_repeats(each, content, claimed) for each in earlier)


def twin_of(content: str, facts: Facts, entry: str = "") -> Twin:
    name = short_hash(content, facts.trace, fold(facts.module), fold(facts.edition))
    return Twin(id=f"{name[:-12]}-{name[-12:]}", entry=entry)


def content_of(archive: Archive, record: Record, revision: Revision) -> Content:
    return read_content(archive.submission(record, revision.content, revision.claimed))


def source_of(archive: Archive, record: Record, revision: Revision) -> str | None:
    """None if a person has deleted what was submitted, perhaps for a secret in it."""
    is_kept = archive.content_file(revision.content).exists()
    return content_of(archive, record, revision).source if is_kept else None


def why_held(note: NoteFile | None) -> Fault | None:
    if note and not note.is_marked_private:
        return Fault("held", "its note is shared, so the new version waits", _ACCEPT)
    if note and note.is_edited:
        return Fault("held", "a person has edited its note, so the new version waits", _ACCEPT)
    return None


def show_latest(archive: Archive, record: Record, old: NoteFile | None, body: str) -> None:
    """Write the note, and bring the record up to date. What only the old note held is kept."""
    home, revision = archive.home, record.revisions[-1]
    facts = shown_facts(revision, record.annotations, old)
    if old:
        data, keeps_all = new_note(record, revision, facts, body), False
        with suppress(UneditableError):
            data = renewed_note(old, record, revision, facts, body)
            keeps_all = old.body.strip() == body.strip() or bool(record.shown and not old.is_edited)
        if not keeps_all:
            record.edits.append(archive.keep(old.data))
        replace_file(home.root / old.path, data)
    else:
        record.path = home.checked(entry_path(home, record.id))
        if not create_file(home.root / record.path, new_note(record, revision, facts, body)):
            raise FileExistsError(0, "another note has its name", record.path)
    record.shown, record.written = revision.number, facts


def _repeats(revision: Revision, content: str, claimed: Facts) -> bool:
    return revision.text == content and claimed.over(revision.claimed) == revision.claimed
