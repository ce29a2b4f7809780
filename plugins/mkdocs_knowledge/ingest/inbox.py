"""Works off the inbox: imports its files, saves its links, and files its notes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from mkdocs_knowledge.convert.items import Failure, Item, Ocr
from mkdocs_knowledge.ingest.capture import label_file, label_of
from mkdocs_knowledge.ingest.catalogue import Card
from mkdocs_knowledge.ingest.desk import Desk
from mkdocs_knowledge.ingest.enclosures import keep_original, original_name
from mkdocs_knowledge.ingest.enrichment.enricher import Enricher
from mkdocs_knowledge.ingest.filing import Links, file_note
from mkdocs_knowledge.ingest.items import Unchanged
from mkdocs_knowledge.ingest.links import LINK, save_link
from mkdocs_knowledge.ingest.sources.files import Files, is_supported
from mkdocs_knowledge.ingest.store import Store
from mkdocs_knowledge.paths import VaultPath, is_index, is_note, name_of
from mkdocs_knowledge.storage.formats import checksum
from mkdocs_knowledge.text.cleaning import is_url


def waiting_notes(desk: Desk) -> list[Card]:
    """Those that nothing has looked at yet. A shared one is where its author wants it."""
    cards = (card for path, card in desk.catalogue.cards.items() if desk.home.in_inbox(path))
    new = (c for c in cards if not (c.id or c.is_copy or c.is_shared or is_index(c.path)))
    return sorted(new, key=lambda card: card.path)


def file_notes(desk: Desk, enricher: Callable[[], Enricher], links: Links) -> None:
    for card in waiting_notes(desk):
        with desk.attempt(card.path):
            if card.captured and card.type == LINK and is_url(card.url):
                save_link(desk, card.url, card.tags, ignored=desk.ignored.path(card.path))
                name = original_name(checksum(desk.home.root / card.path), name_of(card.path))
                keep_original(desk, card.path, name)
                desk.catalogue.forget(desk.home.path(name))
            else:
                file_note(desk, card.path, enricher(), links)


def import_files(desk: Desk, store: Store, ocr: Ocr, links: Links) -> None:
    """A file that a note links to is that note's attachment, and is left alone."""
    home, files = desk.home, Files(ocr, store.versions())
    for path in desk.catalogue.files:
        if home.in_inbox(path) and not (is_note(path) or home.scope.why_excluded(path)):
            with desk.attempt(path):
                if not (home.root / path).is_symlink() and not links.lead_to(path):
                    _import(desk, store, files, path)


def _import(desk: Desk, store: Store, files: Files, path: VaultPath) -> None:
    file = desk.home.root / path
    label, errors = label_of(file), len(desk.outcome.errors)
    if not is_supported(file, label.name):
        desk.warn(path, "no reader knows its format", "Convert it, or move it elsewhere")
        return
    name = original_name(checksum(file), label.name)
    for result in _or_failure(files.read(file, name, path, label.name), path):
        if isinstance(result, Item):
            origin = {**result.origin, "file": desk.home.path(name)}
            result = replace(result, tags=(*label.tags, *result.tags), origin=origin)
        store.take(result)
    store.finish()
    if len(desk.outcome.errors) == errors:
        keep_original(desk, path, name)
        if label_file(file).exists():
            desk.remove(VaultPath(label_file(Path(path)).as_posix()))


def _or_failure(
    results: Iterator[Item | Unchanged | Failure], place: str
) -> Iterator[Item | Unchanged | Failure]:
    """A file that gives nothing must not pass for one that was imported."""
    yield next(results, Failure(place, "it holds nothing to import", "Delete it"))
    yield from results
