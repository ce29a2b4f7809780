"""Stops publishing a note whose item has been restricted upstream."""

from msgspec.structs import replace

from mkdocs_knowledge.ingest.desk import Desk
from mkdocs_knowledge.ingest.items import Restricting
from mkdocs_knowledge.ingest.ledger import Record
from mkdocs_knowledge.ingest.outcomes import Effect
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.vault.frontmatter.editing import mark


def withdraw_restricted(
    desk: Desk, name: str, source: Restricting, records: dict[str, Record]
) -> None:
    """Once for each restriction: whoever shares the note again has been told, and means it."""
    notes, cards = desk.catalogue.notes, desk.catalogue.cards
    shared = {
        record.key: note_id
        for note_id, record in records.items()
        if record.source == name and note_id in notes and cards[notes[note_id]].is_shared
    }
    if not shared:
        return
    for key, is_restricted in source.restrictions(shared):
        note_id = shared[key]
        with desk.attempt(notes[note_id]):
            if is_restricted and not records[note_id].withdrawn:
                _withdraw(desk, notes[note_id])
            records[note_id] = replace(records[note_id], withdrawn=is_restricted)


def _withdraw(desk: Desk, path: VaultPath) -> None:
    data = desk.catalogue.open(path).data
    desk.replace(path, data, mark(data, shareable=False))
    desk.outcome.count(Effect.UPDATED, path)
    cause = "the note is now private, because its source restricts it or no longer shows it"
    desk.warn(path, cause, "Publish the site again. If the note may stay public, share it again")
