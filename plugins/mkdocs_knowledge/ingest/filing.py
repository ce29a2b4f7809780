"""Enriches a note where it lies, and moves it out of the inbox. Its own text stays as it is."""

from datetime import date
from functools import cached_property

from mkdocs_knowledge.ingest import artifacts
from mkdocs_knowledge.ingest.actions import actions_section
from mkdocs_knowledge.ingest.artifacts import folder_for
from mkdocs_knowledge.ingest.catalogue import Opened
from mkdocs_knowledge.ingest.desk import Desk
from mkdocs_knowledge.ingest.enrichment.analysis import Material
from mkdocs_knowledge.ingest.enrichment.enricher import Enricher, Enrichment
from mkdocs_knowledge.markup.comments import strip_comments
from mkdocs_knowledge.markup.spans import typed_references
from mkdocs_knowledge.paths import VaultPath, fold, name_of, stem
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.text.filenames import numbered
from mkdocs_knowledge.vault.frontmatter.editing import Value, mark
from mkdocs_knowledge.vault.notes import INBOX, SOURCE_CONTEXT


class Links:
    """Which files of the inbox cannot move without breaking a link."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def lead_to(self, path: VaultPath) -> bool:
        return fold(stem(path)) in self._names

    @cached_property
    def _names(self) -> set[str]:
        names = set()
        for path in list(self._desk.catalogue.cards):
            file = self._desk.home.root / path
            if file.is_file():  # A dry run knows of notes that it has not written.
                references = typed_references(decode(file.read_bytes()))
                names |= {fold(stem(reference.target)) for _, reference in references}
        return names


def file_note(desk: Desk, path: VaultPath, enricher: Enricher, links: Links) -> None:
    note = desk.catalogue.open(path)
    if note.is_shared:
        cause = "it is not enriched, since what is guessed would be published unseen"
        desk.warn(path, cause, f"Make it private first, or remove `{artifacts.PENDING}`")
        return
    properties = note.note.properties
    day = properties.created.moment.date() if properties.created else date.today()
    text = desk.config.redact(strip_comments(note.note.body).text)
    enrichment = enricher.enrich(Material(properties.title or stem(path), text, day))
    data = _enriched(note, enrichment, desk.home.name)
    desk.replace(path, note.data, data)
    if note.get(artifacts.CAPTURED):
        desk.adopt(path)
    category = desk.catalogue.cards[path].type
    if not enrichment.pending and _may_move(desk, note, category, links):
        name, _, ending = name_of(path).rpartition(".")
        new = desk.reserve(numbered(f"{folder_for(category)}/{name}", f".{ending}"))
        if desk.ignored.path(new) or not desk.ignored.path(path):
            desk.move(path, new)
            path = new
    desk.outcome.count_update(path, has_changed=data != note.data)
    warn_if_pending(desk, path, enrichment)


def warn_if_pending(desk: Desk, path: VaultPath, enrichment: Enrichment) -> None:
    if error := enrichment.pending:
        remedy = f"{error.remedy}. Then run `knowledge ingest --re-enrich`"
        desk.warn(path, f"it is not enriched: {error.cause}", remedy)


def _enriched(note: Opened, enrichment: Enrichment, context: str) -> bytes:
    data, values = mark(note.data, shareable=False), _additions(note, enrichment)
    # What is added after a comment that never ends would be a part of it.
    if enrichment.actions and strip_comments(note.note.body).unclosed_line is None:
        body = f"{note.note.body.rstrip()}\n\n{actions_section(enrichment.actions)}"
        data = artifacts.with_body(data, body)
        values |= {} if note.is_edited else {artifacts.TEXT_HASH: artifacts.text_hash(body)}
    if not note.get(artifacts.ID):
        digest = artifacts.content_hash(note.note.body)
        note_id = artifacts.import_id(INBOX, note.note.path + digest)
        values |= {SOURCE_CONTEXT: context, artifacts.ID: note_id, artifacts.CONTENT_HASH: digest}
    if enrichment.pending or note.get(artifacts.PENDING):
        values[artifacts.PENDING] = bool(enrichment.pending)
    return artifacts.with_keys(data, values)


def _additions(note: Opened, enrichment: Enrichment) -> dict[str, Value]:
    properties, values = note.note.properties, dict[str, Value]()
    if set(properties.categories) <= {INBOX}:
        values |= {"type": enrichment.category, "category": enrichment.category}
    if enrichment.summary and not properties.description:
        values["description"] = enrichment.summary
    people, projects = (
        [r.target for r in properties.relations if r.key == key] for key in ("people", "projects")
    )
    for key, own, found in (
        ("tags", properties.tags, enrichment.tags),
        ("people", people, enrichment.people),
        ("projects", projects, enrichment.projects),
    ):
        if added := [value for value in found if fold(value) not in map(fold, own)]:
            values[key] = [*own, *added]
    return values


def _may_move(desk: Desk, note: Opened, category: str, links: Links) -> bool:
    path = note.note.path
    if not desk.home.in_inbox(path) or folder_for(category) == INBOX:
        return False
    references = (reference for _, reference in typed_references(note.note.body))
    is_relative = any(r.target and (not r.wiki or r.target[0] == ".") for r in references)
    return not is_relative and not links.lead_to(path)
