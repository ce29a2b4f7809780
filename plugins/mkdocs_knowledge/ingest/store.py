"""Stores one source's items: each as a new note, as an update of its note, or not at all."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain

from mkdocs_knowledge.convert.document import encoding_warning
from mkdocs_knowledge.convert.items import ITEM_SCHEME, Failure, Item
from mkdocs_knowledge.ingest import artifacts, composing
from mkdocs_knowledge.ingest.artifacts import folder_for
from mkdocs_knowledge.ingest.catalogue import Opened
from mkdocs_knowledge.ingest.composing import Draft
from mkdocs_knowledge.ingest.config import OWN_SOURCES, SourceConfig
from mkdocs_knowledge.ingest.desk import Desk
from mkdocs_knowledge.ingest.enclosures import store_attachments
from mkdocs_knowledge.ingest.enrichment.analysis import Material
from mkdocs_knowledge.ingest.enrichment.enricher import Enricher
from mkdocs_knowledge.ingest.filing import warn_if_pending
from mkdocs_knowledge.ingest.items import Unchanged
from mkdocs_knowledge.ingest.ledger import Record
from mkdocs_knowledge.ingest.outcomes import Effect
from mkdocs_knowledge.ingest.updating import apply_update, offer_update, withdraw_update
from mkdocs_knowledge.paths import VaultPath, folder_of
from mkdocs_knowledge.text.filenames import file_stem, link_target, numbered


class Store:
    def __init__(
        self,
        desk: Desk,
        source: SourceConfig,
        records: dict[str, Record],
        enricher: Callable[[], Enricher],
        *,
        restores: bool,
    ) -> None:
        """If it `restores`, an item whose note was deleted is a new one."""
        self._desk, self._source, self._records = desk, source, records
        self._enricher, self._restores = enricher, restores
        self._notes = desk.catalogue.notes
        self._own = {name: r for name, r in records.items() if r.source == source.name}
        self._called = {called: name for name, r in self._own.items() for called in r.names}
        self._ids = {record.key: name for name, record in self._own.items()}
        named = {*OWN_SOURCES, *(each.name for each in desk.config.sources)}
        self._orphans = {r.key: name for name, r in records.items() if r.source not in named}
        self._reserved: dict[str, VaultPath] = {}
        self._linking: dict[str, Draft] = {}
        self._seen: set[str] = set()

    def versions(self) -> dict[str, str]:
        known = (r for name, r in self._own.items() if name in self._notes or not self._restores)
        return {record.key: record.version for record in known if record.version}

    def take(self, result: Item | Unchanged | Failure) -> None:
        if isinstance(result, Item):
            self._take(result)
        elif isinstance(result, Failure):
            self._desk.fail(result.place, result.cause, result.remedy)
        else:
            is_there = self._id(result.key) in self._notes
            self._desk.outcome.count(Effect.UNCHANGED if is_there else Effect.DELETED)

    def _take(self, given: Item) -> None:
        item = composing.without_secrets(given, self._desk.config)
        self._inherit(item)
        note_id = self._id(item.key)
        place = item.origin.get("file") or item.origin.get("url") or item.key
        if note_id in self._seen:  # Else two that differ would replace each other in every run.
            return
        self._seen.add(note_id)
        self._called |= dict.fromkeys(item.names, note_id)
        if len(item.attachments) < len(given.attachments):
            self._desk.warn(place, "an attachment holds a secret, and was left out", "Revoke it")
        if item.encoding:
            self._desk.outcome.warnings.append(encoding_warning(place, item.encoding))
        with self._desk.attempt(place):
            self._add(note_id, item, composing.hash_of(item))

    def _inherit(self, item: Item) -> None:
        """Take over an item's note from a source that has been renamed.

        Another site may use the same keys, so its text or its origin must be the same too.
        """
        note_id = self._orphans.get(item.key)
        if not note_id or item.key in self._ids:
            return
        card = self._desk.catalogue.cards[self._notes[note_id]] if note_id in self._notes else None
        origin = composing.origin_text(item.origin.get("url") or item.origin.get("file") or "")
        is_same_text = self._records[note_id].content_hash == composing.hash_of(item)
        if is_same_text or (card and origin and card.origin == origin):
            self._ids[item.key] = note_id

    def finish(self) -> None:
        """Write the notes that link to other items, now that all have their places."""
        for draft in self._linking.values():
            with self._desk.attempt(self._path(draft.id) or draft.item.key):
                target = partial(self._target, draft.id)
                text = composing.text_of(draft.item.markdown, draft.attachments, target)
                self._write(draft, text)
        self._linking.clear()

    def _add(self, note_id: str, item: Item, content_hash: str) -> None:
        record, path = self._records.get(note_id), self._notes.get(note_id)
        if not path and record and not self._restores:
            self._leave_deleted(note_id, item, content_hash, record)
        elif path and self._is_known(note_id, content_hash):
            self._keep(note_id, item, content_hash, path)
        elif path and self._is_hollow(item, path):
            cause = "the source gave no text this time, so the note stays as it is"
            self._desk.warn(path, cause, "Check the source, or delete the note")
            self._desk.outcome.count(Effect.UNCHANGED)
        else:
            self._prepare(self._draft(note_id, item, content_hash))

    def _is_known(self, note_id: str, content_hash: str) -> bool:
        """As the note, as the version that waits beside it, or as one that was turned down."""
        catalogue = self._desk.catalogue
        paths = filter(None, (self._notes[note_id], catalogue.updates.get(note_id)))
        known = [catalogue.cards[path].content_hash for path in paths]
        record = self._records.get(note_id)
        return content_hash in known or bool(record and record.content_hash == content_hash)

    def _is_hollow(self, item: Item, path: VaultPath) -> bool:
        had_failed = artifacts.OCR_FAILED in self._desk.catalogue.cards[path].flags
        return not had_failed and (
            item.ocr_failed or not (item.markdown.strip() or item.attachments)
        )

    def _leave_deleted(self, note_id: str, item: Item, content_hash: str, record: Record) -> None:
        if record.content_hash != content_hash:
            cause = "it has changed, but its note was deleted or moved out of the context"
            self._desk.warn(item.key, cause, "Bring it back with `knowledge ingest --restore`")
        self._remember(note_id, item, content_hash)
        self._desk.outcome.count(Effect.DELETED)

    def _keep(self, note_id: str, item: Item, content_hash: str, path: VaultPath) -> None:
        record = self._records.get(note_id)
        if self._desk.catalogue.cards[path].content_hash == content_hash:
            withdraw_update(self._desk, note_id)
        if not record or record.content_hash != content_hash:  # A run was killed before its commit.
            path = self._desk.catalogue.updates.get(note_id, path)
            if not self._desk.catalogue.open(path).is_edited:
                self._desk.adopt(path)
                self._attachments(note_id, item)
        self._remember(note_id, item, content_hash)
        self._desk.outcome.count(Effect.UNCHANGED)

    def _draft(self, note_id: str, item: Item, content_hash: str) -> Draft:
        attachments, enricher = self._attachments(note_id, item), self._enricher()
        text = composing.text_of(item.markdown, attachments, lambda _: None)
        enrichment = enricher.enrich(Material(item.title, text, composing.day_of(item)))
        fields = composing.fields_of(item, enrichment, enricher.vocabulary)
        bare = replace(item, attachments=())  # A draft may wait until its source ends.
        return Draft(note_id, bare, content_hash, text, attachments, enrichment, fields)

    def _attachments(self, note_id: str, item: Item) -> dict[str, str]:
        path = self._notes.get(note_id)
        note = self._desk.catalogue.open(path) if path and item.attachments else None
        shareable = bool(note and note.is_shared and self._may_replace(note, item))
        ignored = self._desk.ignored.path(path) if path else self._is_ignored(item)
        return store_attachments(
            self._desk, note_id, item.attachments, shareable=shareable, ignored=ignored
        )

    def _is_ignored(self, item: Item) -> bool:
        return bool(item.file and self._desk.ignored.file(item.file))

    def _prepare(self, draft: Draft) -> None:
        if draft.id not in self._notes:
            wanted = self._source.target_folder.replace("\\", "/").strip("/")
            folder = wanted or folder_for(composing.category_of(draft, self._source))
            stem = f"{folder}/{file_stem(str(draft.fields['title']))}"
            names = chain([f"{stem}.md"], numbered(f"{stem}-{draft.id[-6:]}", ".md"))
            path = self._desk.reserve(names, ignored=self._is_ignored(draft.item))
            self._reserved[draft.id] = path
            if draft.attachments and self._desk.ignored.path(path):
                self._desk.ignore(folder_of(min(draft.attachments.values())))
        if ITEM_SCHEME in draft.item.markdown:
            self._linking[draft.id] = draft
        else:
            self._write(draft, draft.text)

    def _write(self, draft: Draft, text: str) -> None:
        desk, body = self._desk, composing.body_of(draft, text)
        head = composing.head_of(draft, self._source, desk.home.name, body)
        if path := self._reserved.get(draft.id):
            desk.create_note(path, artifacts.write_note(head, body))
            desk.outcome.count(Effect.CREATED, path)
            is_applied = True
        else:
            path = self._notes[draft.id]
            is_applied = self._update(draft, desk.catalogue.open(path), head, body)
        self._remember(draft.id, draft.item, draft.content_hash, draft if is_applied else None)
        warn_if_pending(desk, path, draft.enrichment)

    def _update(self, draft: Draft, note: Opened, head: dict[str, object], body: str) -> bool:
        desk, record = self._desk, self._records.get(draft.id)
        if not self._may_replace(note, draft.item):
            offer_update(desk, note, head, body)
            return False
        new = desk.catalogue.open(note.note.path, artifacts.write_note(head, body))
        apply_update(desk, note, new, record.fields if record else {})
        withdraw_update(desk, draft.id)
        return True

    def _may_replace(self, note: Opened, item: Item) -> bool:
        may_publish = self._source.shareable and not item.restricted
        return not note.is_edited and (may_publish or not note.is_shared)

    def _remember(
        self, note_id: str, item: Item, digest: str, applied: Draft | None = None
    ) -> None:
        before = self._records.get(note_id)
        fields = applied.fields if applied else before.fields if before else {}
        filled = {key: value for key, value in fields.items() if value}
        withdrawn = bool(before and before.withdrawn)
        self._records[note_id] = Record(
            self._source.name, item.key, digest, item.version, item.names, filled, withdrawn
        )

    def _id(self, key: str) -> str:
        return self._ids.get(key) or artifacts.import_id(self._source.name, key)

    def _path(self, note_id: str) -> VaultPath | None:
        return self._notes.get(note_id) or self._reserved.get(note_id)

    def _target(self, note_id: str, name: str) -> str | None:
        """Return a link's target, unless a committed note would name an ignored one by it."""
        path = self._path(self._id(name)) or self._path(self._called.get(name, ""))
        is_ignored = self._desk.ignored.path
        if path and is_ignored(path) and not is_ignored(self._path(note_id) or path):
            return None
        return link_target(path) if path else None
