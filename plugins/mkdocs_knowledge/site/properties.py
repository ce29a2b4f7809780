"""The properties that a note's page shows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import unescape

from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.text.i18n import Labels
from mkdocs_knowledge.vault.notes import Act, Properties
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.properties import as_text, chosen_keys
from mkdocs_knowledge.wiki.relations import SHOWN, ResolvedRelation
from mkdocs_knowledge.wiki.slots import address
from mkdocs_knowledge.wiki.wiki import Wiki


@dataclass(frozen=True, slots=True)
class PropertyValue:
    text: str
    address: str = ""


def property_rows(
    article: Article, wiki: Wiki, labels: Labels, configured: Sequence[str]
) -> list[tuple[str, list[PropertyValue]]]:
    """Each row's name and values. Keys that are neither known nor configured never show."""
    rows: dict[str, list[PropertyValue]] = defaultdict(list)
    for key, value in _values(
        article, wiki, labels, chosen_keys(article.note.properties, configured)
    ):
        if value.text:
            rows[labels.name(key)].append(value)
    return [(name, list(dict.fromkeys(values))) for name, values in rows.items()]


def trust(properties: Properties) -> str:
    """Open Knowledge Format's tier, for a note that says who generated or verified it."""
    if any(act.by.startswith("human:") for act in properties.verified):
        return "human_reviewed"
    if properties.verified:
        return "machine_confirmed"
    return "unverified" if properties.generated else ""


def _values(
    article: Article, wiki: Wiki, labels: Labels, configured: Sequence[str]
) -> Iterator[tuple[str, PropertyValue]]:
    properties = article.note.properties
    if properties.type and properties.type not in properties.categories:
        yield "type", PropertyValue(plain_text(properties.type))
    for related in wiki.related[article]:
        if (key := related.relation.key) in SHOWN or key in configured:
            yield related.name or key, _related(related, article, wiki)
    yield from (("generated", _act(act, labels)) for act in filter(None, [properties.generated]))
    yield from (("verified", _act(act, labels)) for act in properties.verified)
    if properties.stale_after:
        yield "stale_after", PropertyValue(labels.date(properties.stale_after))
    linking = {relation.key for relation in properties.relations}
    for key in configured:
        if key not in linking:
            yield key, PropertyValue(as_text(properties.data.get(key)))


def _related(related: ResolvedRelation, article: Article, wiki: Wiki) -> PropertyValue:
    if not related.target:
        return PropertyValue(related.label, related.address)
    return PropertyValue(
        related.label, unescape(address(wiki, article.url, related.target, related.reference))
    )


def _act(act: Act, labels: Labels) -> PropertyValue:
    actor = plain_text(act.by).removeprefix("human:")
    return PropertyValue(f"{actor} ({labels.date(act.at)})" if actor and act.at else actor)
