"""An item and its enrichment, as the properties and the text of a note."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from pathlib import PurePath

from mkdocs_knowledge.convert.items import ATTACHMENT_SCHEME, Item
from mkdocs_knowledge.convert.sanitise import sanitise_markdown
from mkdocs_knowledge.ingest import artifacts
from mkdocs_knowledge.ingest.actions import actions_section
from mkdocs_knowledge.ingest.artifacts import FOLDERS
from mkdocs_knowledge.ingest.config import Config, SourceConfig
from mkdocs_knowledge.ingest.enrichment.enricher import Enrichment
from mkdocs_knowledge.ingest.enrichment.vocabulary import Vocabulary
from mkdocs_knowledge.ingest.ledger import Fields
from mkdocs_knowledge.markup.spans import typed_references
from mkdocs_knowledge.storage.formats import checksum
from mkdocs_knowledge.text.cleaning import as_tags, inert_url, is_url, one_line, printable
from mkdocs_knowledge.text.escaping import inline_text
from mkdocs_knowledge.text.filenames import slug
from mkdocs_knowledge.vault.notes import SOURCE_CONTEXT

_UNTELLING = re.compile(
    r"(?:scan|img|image|dsc|screenshot|doc(?:ument)?|untitled|png|jpe?g|pdf|[\W\d_])*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Draft:
    """A note but for its links to other items, whose places may not be known yet."""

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


def without_secrets(item: Item, config: Config) -> Item:
    """A page may quote the very token that it was fetched with."""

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
        description=clean(item.description),
        origin={clean(key): clean(value) for key, value in item.origin.items()},
        names=tuple(map(clean, item.names)),
        tags=tuple(map(clean, item.tags)),
        people=tuple(map(clean, item.people)),
        attachments=tuple(replace(each, name=clean(each.name)) for each in kept),
    )


def hash_of(item: Item) -> str:
    """Of what a reader would notice. A new date, version or origin alone is no change."""
    files = [part for each in item.attachments for part in (each.name, checksum(each.content))]
    parts = (item.title, item.markdown, item.description, *item.tags, "", *item.people, "", *files)
    return artifacts.content_hash(*parts)


def day_of(item: Item) -> date:
    moment = item.created or item.updated
    return moment.date() if moment else date.today()


def fields_of(item: Item, enrichment: Enrichment, vocabulary: Vocabulary) -> Fields:
    """What the source says comes before what was guessed."""
    title = one_line(item.title)
    if _UNTELLING.fullmatch(title):
        title = enrichment.title or title
    people = (*map(vocabulary.person_link, item.people), *enrichment.people)
    return {
        "title": title or one_line(PurePath(item.key).stem) or "Untitled",
        "description": one_line(item.description) or enrichment.summary,
        "tags": as_tags((*item.tags, *enrichment.tags)),
        "people": list(dict.fromkeys(filter(None, people))),
        "projects": list(enrichment.projects),
    }


def category_of(draft: Draft, source: SourceConfig) -> str:
    by_folder = (name for name, folder in FOLDERS.items() if folder == source.target_folder)
    stated = draft.item.category if draft.item.category in FOLDERS else next(by_folder, "")
    return stated or draft.enrichment.category


def text_of(
    markdown: str, attachments: Mapping[str, str], items: Callable[[str], str | None]
) -> str:
    """Harmless Markdown, which ends with a list of the attachments that it does not use."""

    def resolve(scheme: str, name: str) -> str | None:
        return attachments.get(name) if scheme == ATTACHMENT_SCHEME else items(name)

    text = sanitise_markdown(markdown, resolve)
    used = {reference.target for _, reference in typed_references(text)} if attachments else ()
    listing = "\n".join(f"- [[{path}]]" for path in attachments.values() if path not in used)
    return f"{text}\n\n## Attachments\n\n{listing}".lstrip("\n") if listing else text


def body_of(draft: Draft, text: str) -> str:
    """It opens with a heading, so that none of its lines can be taken for frontmatter."""
    heading = "" if text.startswith("# ") else f"# {inline_text(str(draft.fields['title']))}"
    return "\n\n".join(filter(None, [heading, text, actions_section(draft.enrichment.actions)]))


def head_of(draft: Draft, source: SourceConfig, context: str, body: str) -> dict[str, object]:
    item, category = draft.item, category_of(draft, source)
    origin = {slug(key).replace("-", "_"): origin_text(value) for key, value in item.origin.items()}
    return {
        "type": category,
        **draft.fields,
        "category": category,
        SOURCE_CONTEXT: context,
        "created": day_of(item),
        "updated": item.updated and item.updated.date(),
        "source": origin | {"type": source.type, "name": one_line(source.name)},
        **draft.flags,
        artifacts.ID: draft.id,
        artifacts.CONTENT_HASH: draft.content_hash,
        artifacts.TEXT_HASH: artifacts.text_hash(body),
    }


def origin_text(value: str) -> str:
    return inert_url(value) if is_url(printable(value)) else one_line(value)
