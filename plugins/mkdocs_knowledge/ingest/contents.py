"""A context's `_index.yaml`: what has come in, for an agent to skim before it opens a note."""

import re

import msgspec

from mkdocs_knowledge.commands.export.index import INDEX, Entry, write_index
from mkdocs_knowledge.ingest.catalogue import Card
from mkdocs_knowledge.ingest.desk import Desk
from mkdocs_knowledge.storage.formats import checksum

_GENERATOR = "knowledge ingest"
_OURS = re.compile(rf"^generator: {_GENERATOR}\r?$".encode(), re.MULTILINE)


def update_index(desk: Desk) -> None:
    """Its first line tells what it was made from, since writing YAML takes longer than a rerun."""
    paths = (path for path in desk.catalogue.notes.values() if not desk.ignored.path(path))
    cards = [desk.catalogue.cards[path] for path in sorted(paths)]
    entries = {card.path: _entry(card, desk.home.name) for card in cards}
    digests = {card.path: card.content_hash for card in cards}
    stamp = f"# Generated from {checksum(msgspec.json.encode([entries, digests]))}".encode()
    file = desk.home.file(INDEX)
    before = file.read_bytes() if file.exists() else b""
    if before.startswith(stamp) or not (cards or before):
        return
    if before and not _OURS.search(before):
        if desk.outcome.changes:
            desk.warn(INDEX, "it is another program's, and so is not kept up", "Move it away")
        return
    desk.put(desk.home.place(INDEX), stamp + b"\n" + write_index(digests, entries, _GENERATOR))


def _entry(card: Card, context: str) -> Entry:
    return {
        "id": card.id,
        "title": card.title,
        "type": card.type,
        "tags": list(card.tags),
        "scope": context,
        "summary": card.summary,
        "links": [target.strip("[]") for target in card.relations],
        "source": card.source or "personal",
    }
