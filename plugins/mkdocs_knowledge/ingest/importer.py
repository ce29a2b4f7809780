"""Stores one source's items: each as a new note, as an update of its note, or not at all."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import chain
from pathlib import PurePath

from mkdocs_knowledge.convert.document import encoding_warning
from mkdocs_knowledge.convert.items import ATTACHMENT_SCHEME, ITEM_SCHEME, Failure, Item
from mkdocs_knowledge.convert.sanitise import sanitise_markdown
from mkdocs_knowledge.ingest import artifacts
from mkdocs_knowledge.ingest.actions import actions_section
from mkdocs_knowledge.ingest.artifacts import FOLDERS, folder_for
from mkdocs_knowledge.ingest.attachments import store_attachments
from mkdocs_knowledge.ingest.catalogue import OpenNote
from mkdocs_knowledge.ingest.config import OWN_SOURCES, IngestConfig, SourceConfig
from mkdocs_knowledge.ingest.enrichment.enricher import Enricher, Enrichment, KnownNames
from mkdocs_knowledge.ingest.enrichment.models import EnrichmentInput
from mkdocs_knowledge.ingest.items import Unchanged
from mkdocs_knowledge.ingest.results import Effect
from mkdocs_knowledge.ingest.state import Fields, LedgerRecord
from mkdocs_knowledge.ingest.transaction import Transaction
from mkdocs_knowledge.ingest.updates import apply_update, discard_update, offer_update
from mkdocs_knowledge.markup.spans import typed_references
from mkdocs_knowledge.paths import VaultPath, folder_of
from mkdocs_knowledge.storage.formats import checksum
from mkdocs_knowledge.text.cleaning import as_tags, inert_url, is_url, one_line, printable
from mkdocs_knowledge.text.escaping import inline_text
from mkdocs_knowledge.text.filenames import file_stem, link_target, numbered, slug
from mkdocs_knowledge.vault.notes import SOURCE_CONTEXT

_ISO_DATE = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_GENERIC_TITLE = re.compile(
    r"(?:scan|img|image|dsc|screenshot|doc(?:ument)?|untitled|png|jpe?g|pdf|[\W\d_])*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Draft:
    """A note without its links to other items, whose paths may not be known yet."""

    id: str
    item: Item
    content_hash: str
    text: str
    """Harmless, with its links to items as plain labels."""
    attachments: Mapping[str, str]
    enrichment: Enrichment
    fields: Fields

    @property
    def flags(self) -> dict[str, bool]:
        pending = bool(self.enrichment.pending)
        return {artifacts.PENDING: pending, artifacts.OCR_FAILED: self.item.ocr_failed}


def _redacted(item: Item, config: IngestConfig) -> Item:
    """Return an item without the settings' secrets.

    A page may quote the very token that it was fetched with.
    """

    def clean(text: str) -> str:
        return config.redact(text.encode(errors="replace").decode())

    secrets = [secret.encode(errors="replace") for secret in config.secrets]
    kept = (each for each in item.attachments if not any(s in each.content for s in secrets))
    return replace(
        item,
        key=clean(item.key),
        version=clean(item.version),
        title=clean(item.title),
        markdown=clean(item.markdown),
        hashed_text=clean(item.hashed_text),
        description=clean(item.description),
        origin={clean(key): clean(value) for key, value in item.origin.items()},
        names=tuple(map(clean, item.names)),
        tags=tuple(map(clean, item.tags)),
        people=tuple(map(clean, item.people)),
        attachments=tuple(replace(each, name=clean(each.name)) for each in kept),
    )


def item_hash(item: Item) -> str:
    """Return a hash of an item's content. A new date, version or origin alone is no change."""
    files = [part for each in item.attachments for part in (each.name, checksum(each.content))]
    text = item.hashed_text or item.markdown
    parts = (item.title, text, item.description, *item.tags, "", *item.people, "", *files)
    return artifacts.content_hash(*parts)


def _date_of(item: Item) -> date:
    moment = item.created or item.updated
    with suppress(ValueError):
        if not moment and (named := _ISO_DATE.search(item.title)):
            return date.fromisoformat(named[0])
    return moment.date() if moment else date.today()


def _fields_of(item: Item, enrichment: Enrichment, known_names: KnownNames) -> Fields:
    """Return a note's properties. What the source says comes before what was guessed."""
    title = one_line(item.title)
    if _GENERIC_TITLE.fullmatch(title):
        title = enrichment.title or title
    people = (*map(known_names.person_link, item.people), *enrichment.people)
    return {
        "title": title or one_line(PurePath(item.key).stem) or "Untitled",
        "description": one_line(item.description) or enrichment.summary,
        "tags": as_tags((*item.tags, *enrichment.tags)),
        "people": list(dict.fromkeys(filter(None, people))),
        "projects": list(enrichment.projects),
    }


def _category_of(draft: _Draft, source: SourceConfig) -> str:
    by_folder = (name for name, folder in FOLDERS.items() if folder == source.target_folder)
    stated = draft.item.category if draft.item.category in FOLDERS else next(by_folder, "")
    return stated or draft.enrichment.category


def _text_of(
    markdown: str, attachments: Mapping[str, str], items: Callable[[str], str | None]
) -> str:
    """Return sanitised Markdown, which ends with a list of the attachments that it does not use."""

    def resolve(scheme: str, name: str) -> str | None:
        return attachments.get(name) if scheme == ATTACHMENT_SCHEME else items(name)

    text = sanitise_markdown(markdown, resolve)
    used = {reference.target for _, reference in typed_references(text)} if attachments else ()
    listing = "\n".join(f"- [[{path}]]" for path in attachments.values() if path not in used)
    return f"{text}\n\n## Attachments\n\n{listing}".lstrip("\n") if listing else text


def _body_of(draft: _Draft, text: str) -> str:
    """Return a note's body. It opens with a heading, so no line can be taken for frontmatter."""
    heading = "" if text.startswith("# ") else f"# {inline_text(str(draft.fields['title']))}"
    return "\n\n".join(filter(None, [heading, text, actions_section(draft.enrichment.actions)]))


def _frontmatter_of(
    draft: _Draft, source: SourceConfig, context: str, body: str
) -> dict[str, object]:
    item, category = draft.item, _category_of(draft, source)
    origin = {
        slug(key).replace("-", "_"): _origin_text(value) for key, value in item.origin.items()
    }
    return {
        "type": category,
        **draft.fields,
        "category": category,
        SOURCE_CONTEXT: context,
        "created": _date_of(item),
        "updated": item.updated and item.updated.date(),
        "source": origin | {"type": source.type, "name": one_line(source.name)},
        **draft.flags,
        artifacts.ID: draft.id,
        artifacts.CONTENT_HASH: draft.content_hash,
        artifacts.TEXT_HASH: artifacts.text_hash(body),
    }


def _origin_text(value: str) -> str:
    return inert_url(value) if is_url(printable(value)) else one_line(value)


class Importer:
    """Stores the items of one source in one run. Call `finish` after the last."""

    def __init__(
        self,
        transaction: Transaction,
        source: SourceConfig,
        records: dict[str, LedgerRecord],
        enricher: Callable[[], Enricher],
        *,
        restores: bool,
    ) -> None:
        """With `restores`, an item whose note was deleted is imported again."""
        self._transaction, self._source, self._records = transaction, source, records
        self._enricher, self._restores = enricher, restores
        self._catalogue, self._notes = transaction.catalogue, transaction.catalogue.notes
        self._own = {name: r for name, r in records.items() if r.source == source.name}
        self._called = {called: name for name, r in self._own.items() for called in r.names}
        self._ids = {record.key: name for name, record in self._own.items()}
        named = {*OWN_SOURCES, *(each.name for each in transaction.config.sources)}
        self._orphans = {r.key: name for name, r in records.items() if r.source not in named}
        self._reserved: dict[str, VaultPath] = {}
        self._linking: dict[str, _Draft] = {}
        self._seen: set[str] = set()
        self._legacy_files: set[str] = set()

    def versions(self) -> dict[str, str]:
        """Return the versions of the stored items, by their keys."""
        known = (r for name, r in self._own.items() if name in self._notes or not self._restores)
        return {record.key: record.version for record in known if record.version}

    def take(self, result: Item | Unchanged | Failure) -> None:
        """Store an item, or record that it is unchanged or has failed."""
        if isinstance(result, Item):
            self._take(result)
        elif isinstance(result, Failure):
            self._transaction.fail(result.place, result.cause, result.remedy)
        else:
            is_there = self._id(result.key) in self._notes
            self._transaction.result.count(Effect.UNCHANGED if is_there else Effect.DELETED)

    def _take(self, given: Item) -> None:
        item = _redacted(given, self._transaction.config)
        self._inherit(item)
        note_id = self._id(item.key)
        place = item.origin.get("file") or item.origin.get("url") or item.key
        if note_id in self._seen:  # Else two that differ would replace each other in every run.
            return
        self._seen.add(note_id)
        self._called |= dict.fromkeys(item.names, note_id)
        if len(item.attachments) < len(given.attachments):
            self._transaction.warn(
                place, "an attachment holds a secret, and was left out", "Revoke it"
            )
        if item.encoding and place not in self._legacy_files:
            self._legacy_files.add(place)
            self._transaction.result.warnings.append(encoding_warning(place, item.encoding))
        if item.warning:
            self._transaction.warn(place, *item.warning)
        with self._transaction.attempt(place):
            self._add(note_id, item, item_hash(item))

    def _inherit(self, item: Item) -> None:
        """Take over an item's note from a source that has been renamed.

        Another site may use the same keys, so its text or its origin must be the same too.
        """
        note_id = self._orphans.get(item.key)
        if not note_id or item.key in self._ids:
            return
        card = self._catalogue.cards[self._notes[note_id]] if note_id in self._notes else None
        origin = _origin_text(item.origin.get("url") or item.origin.get("file") or "")
        is_same_text = self._records[note_id].content_hash == item_hash(item)
        if is_same_text or (card and origin and card.origin == origin):
            self._ids[item.key] = note_id

    def finish(self) -> None:
        """Write the notes that link to other items, now that all have their places."""
        for draft in self._linking.values():
            with self._transaction.attempt(self._path(draft.id) or draft.item.key):
                target = partial(self._target, draft.id)
                text = _text_of(draft.item.markdown, draft.attachments, target)
                self._write(draft, text)
        self._linking.clear()

    def _add(self, note_id: str, item: Item, content_hash: str) -> None:
        record, path = self._records.get(note_id), self._notes.get(note_id)
        if not path and record and not self._restores:
            self._leave_deleted(note_id, item, content_hash, record)
        elif path and self._is_known(note_id, content_hash):
            self._keep(note_id, item, content_hash, path)
        elif path and self._is_empty(item, path):
            cause = "the source gave no text this time, so the note stays as it is"
            self._transaction.warn(path, cause, "Check the source, or delete the note")
            self._transaction.result.count(Effect.UNCHANGED)
        else:
            self._prepare(self._draft(note_id, item, content_hash))

    def _is_known(self, note_id: str, content_hash: str) -> bool:
        """Whether this content is the note, its waiting update, or one that was turned down."""
        paths = filter(None, (self._notes[note_id], self._catalogue.updates.get(note_id)))
        known = [self._catalogue.cards[path].content_hash for path in paths]
        record = self._records.get(note_id)
        return content_hash in known or bool(record and record.content_hash == content_hash)

    def _is_empty(self, item: Item, path: VaultPath) -> bool:
        had_failed = artifacts.OCR_FAILED in self._catalogue.cards[path].flags
        return not had_failed and (
            item.ocr_failed or not (item.markdown.strip() or item.attachments)
        )

    def _leave_deleted(
        self, note_id: str, item: Item, content_hash: str, record: LedgerRecord
    ) -> None:
        if record.content_hash != content_hash:
            cause = "it has changed, but its note was deleted or moved out of the context"
            self._transaction.warn(
                item.key, cause, "Bring it back with `knowledge ingest --restore`"
            )
        self._remember(note_id, item, content_hash)
        self._transaction.result.count(Effect.DELETED)

    def _keep(self, note_id: str, item: Item, content_hash: str, path: VaultPath) -> None:
        record = self._records.get(note_id)
        if self._catalogue.cards[path].content_hash == content_hash:
            discard_update(self._transaction, note_id)
        if not record or record.content_hash != content_hash:  # A run was killed before its commit.
            path = self._catalogue.updates.get(note_id, path)
            if not self._catalogue.open(path).is_edited:
                self._transaction.adopt(path)
                self._attachments(note_id, item)
        self._remember(note_id, item, content_hash)
        self._transaction.result.count(Effect.UNCHANGED)

    def _draft(self, note_id: str, item: Item, content_hash: str) -> _Draft:
        attachments, enricher = self._attachments(note_id, item), self._enricher()
        text = _text_of(item.markdown, attachments, lambda _: None)
        enrichment = enricher.enrich(EnrichmentInput(item.title, text, _date_of(item)))
        fields = _fields_of(item, enrichment, enricher.known_names)
        bare = replace(item, attachments=())  # A draft may wait until its source ends.
        return _Draft(note_id, bare, content_hash, text, attachments, enrichment, fields)

    def _attachments(self, note_id: str, item: Item) -> dict[str, str]:
        path = self._notes.get(note_id)
        note = self._catalogue.open(path) if path and item.attachments else None
        shareable = bool(note and note.is_shared and self._may_replace(note, item))
        ignored = self._is_ignored(item) or bool(path and self._transaction.ignored.path(path))
        return store_attachments(
            self._transaction, note_id, item.attachments, shareable=shareable, ignored=ignored
        )

    def _is_ignored(self, item: Item) -> bool:
        return bool(item.file and self._transaction.ignored.file(item.file))

    def _prepare(self, draft: _Draft) -> None:
        if draft.id not in self._notes:
            wanted = self._source.target_folder.replace("\\", "/").strip("/")
            folder = wanted or folder_for(_category_of(draft, self._source))
            stem = f"{folder}/{file_stem(str(draft.fields['title']))}"
            names = chain([f"{stem}.md"], numbered(f"{stem}-{draft.id[-6:]}", ".md"))
            path = self._transaction.reserve(names, ignored=self._is_ignored(draft.item))
            self._reserved[draft.id] = path
            if draft.attachments and self._transaction.ignored.path(path):
                self._transaction.ignore(folder_of(min(draft.attachments.values())))
        if ITEM_SCHEME in draft.item.markdown:
            self._linking[draft.id] = draft
        else:
            self._write(draft, draft.text)

    def _write(self, draft: _Draft, text: str) -> None:
        transaction, body = self._transaction, _body_of(draft, text)
        head = _frontmatter_of(draft, self._source, transaction.context.name, body)
        if path := self._reserved.get(draft.id):
            transaction.create_note(path, artifacts.write_note(head, body))
            transaction.result.count(Effect.CREATED, path)
            is_applied = True
        else:
            path = self._notes[draft.id]
            is_applied = self._update(draft, self._catalogue.open(path), head, body)
        self._remember(draft.id, draft.item, draft.content_hash, draft if is_applied else None)
        warn_if_pending(transaction, path, draft.enrichment)

    def _update(self, draft: _Draft, note: OpenNote, head: dict[str, object], body: str) -> bool:
        transaction, record = self._transaction, self._records.get(draft.id)
        if not self._may_replace(note, draft.item):
            offer_update(transaction, note, head, body, ignored=self._is_ignored(draft.item))
            return False
        new = self._catalogue.open(note.note.path, artifacts.write_note(head, body))
        apply_update(transaction, note, new, record.fields if record else {})
        discard_update(transaction, draft.id)
        return True

    def _may_replace(self, note: OpenNote, item: Item) -> bool:
        may_publish = self._source.shareable and not item.restricted
        would_commit = self._is_ignored(item) and not self._transaction.ignored.path(note.note.path)
        return not (note.is_edited or would_commit) and (may_publish or not note.is_shared)

    def _remember(
        self, note_id: str, item: Item, digest: str, applied: _Draft | None = None
    ) -> None:
        before = self._records.get(note_id)
        fields = applied.fields if applied else before.fields if before else {}
        filled = {key: value for key, value in fields.items() if value}
        withdrawn = bool(before and before.withdrawn)
        self._records[note_id] = LedgerRecord(
            self._source.name, item.key, digest, item.version, item.names, filled, withdrawn
        )

    def _id(self, key: str) -> str:
        return self._ids.get(key) or artifacts.import_id(self._source.name, key)

    def _path(self, note_id: str) -> VaultPath | None:
        return self._notes.get(note_id) or self._reserved.get(note_id)

    def _target(self, note_id: str, name: str) -> str | None:
        """Return a link's target, unless a committed note would name an ignored one by it."""
        path = self._path(self._id(name)) or self._path(self._called.get(name, ""))
        is_ignored = self._transaction.ignored.path
        if path and is_ignored(path) and not is_ignored(self._path(note_id) or path):
            return None
        return link_target(path) if path else None


def warn_if_pending(transaction: Transaction, path: VaultPath, enrichment: Enrichment) -> None:
    """Warn if the provider gave no answer for a note."""
    if error := enrichment.pending:
        remedy = f"{error.remedy}. Then run `knowledge ingest --re-enrich`"
        transaction.warn(path, f"it is not enriched: {error.cause}", remedy)
