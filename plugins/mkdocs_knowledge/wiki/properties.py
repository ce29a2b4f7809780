"""The properties that a note's page shows or depends on, as frontmatter.

It is written afresh from what the build understood, so that no unknown key, YAML comment or
unparsed line can come along. Folder defaults are part of it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, time
from typing import Any

from mkdocs_knowledge.markup.comments import strip_comments
from mkdocs_knowledge.markup.links import WIKI_LINK, plain_text
from mkdocs_knowledge.text.dates import Date
from mkdocs_knowledge.vault.notes import COVERS, Act, Properties
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.converted import respelt
from mkdocs_knowledge.wiki.publication import Publication
from mkdocs_knowledge.wiki.relations import SHOWN, ResolvedRelation, category_notes, is_cover
from mkdocs_knowledge.wiki.wiki import Wiki

_UNNAMED_LINKS = "links_to"
"""A link in a hidden property gives a backlink. It is kept under this key, which is hidden too."""

_FOR_THE_THEME = ("author", "subtitle", "icon", "hide")
_FOR_THE_BLOG = ("date", "authors", "slug", "pin", "readtime")
_HAVE_A_PLACE = frozenset(
    "title description aliases alias tags tag categories category type created updated status "
    "permalink redirect_from flavor search unlisted generated verified stale_after shareable "
    "publish hide template cssclasses source_context".split()
)
_PASSWORD = re.compile(
    r"pass[ _-]?(?:word|phrase|wort|code)|passwd|kennwort|\bpwd\b", re.IGNORECASE
)
_SHARE_CONTACT = re.compile(r"share[ _-]?contact", re.IGNORECASE)
_CONTACT = re.compile(r"contacts?|e-?mail|phone|location|linkedin|website", re.IGNORECASE)
_WIKI_LINK = re.compile(WIKI_LINK)


def shown_properties(article: Article, publication: Publication) -> dict[str, object]:
    properties = article.note.properties
    fields = _known(properties) | _relations(article, publication)
    if notes := category_notes(publication.wiki.related[article]):
        fields["categories"] = [
            f"[[{notes[name].path.removesuffix('.md')}|{name}]]" if name in notes else name
            for name in article.categories
        ]
    keys = [*_FOR_THE_THEME, *chosen_keys(properties, publication.config.options.properties)]
    if publication.config.has_blog:
        keys += _FOR_THE_BLOG
    linking = {relation.key for relation in properties.relations}
    for key in keys:
        if key not in linking and not fields.get(key):
            fields[key] = _shown(properties.data.get(key), nested=key == "date")
    return _present(fields)


def disclosable(data: Mapping[str, Any]) -> dict[str, Any]:
    """Return properties without passwords, and without contact details that are not shared."""

    def cleaned(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(cleaned, value))
        return disclosable(value) if isinstance(value, dict) else value

    choices = (value for key, value in data.items() if _SHARE_CONTACT.fullmatch(str(key)))
    keeps_contact = all(value is True for value in choices)
    return {
        key: cleaned(value)
        for key, value in data.items()
        if not _PASSWORD.search(str(key)) and (keeps_contact or not _CONTACT.fullmatch(str(key)))
    }


def chosen_keys(properties: Properties, configured: Sequence[str]) -> Sequence[str]:
    """Return the keys that the option `properties` shows. `*` adds the note's other ones."""
    if "*" not in configured:
        return configured
    own = (key for key in disclosable(properties.data) if key.lower() not in _HAVE_A_PLACE)
    return list(dict.fromkeys([*(key for key in configured if key != "*"), *own]))


def written_date(when: Date | None) -> date | str | None:
    """As exact as it was written, and no more."""
    if when is None or when.precision != "day":
        return str(when) if when else None
    moment = when.moment
    is_day = moment.time() == time() and moment.utcoffset() == UTC.utcoffset(None)
    return moment.date() if is_day else moment.isoformat()


def _known(properties: Properties) -> dict[str, object]:
    from_type = properties.categories == (properties.type,)
    template = as_text(properties.data.get("template"))
    is_computation = properties.type == "Attested Computation"  # The format requires its runtime.
    return {
        "type": plain_text(properties.type),
        "title": plain_text(properties.title),
        "description": plain_text(properties.description),
        "aliases": _labels(properties.aliases),
        "tags": _labels(properties.tags),
        "categories": [] if from_type else _labels(properties.categories),
        "created": written_date(properties.created),
        "updated": written_date(properties.updated),
        "permalink": properties.permalink,
        "redirect_from": list(properties.redirect_from),
        "cssclasses": list(properties.css_classes),
        "status": plain_text(properties.status),
        "stale_after": written_date(properties.stale_after),
        "generated": properties.generated and _act(properties.generated),
        "verified": [_act(act) for act in properties.verified],
        "runtime": as_text(properties.data.get("runtime")) if is_computation else "",
        "unlisted": properties.unlisted or None,
        "search": None if properties.searchable else {"exclude": True},
        "template": template if template.endswith(".html") else "",
    }


def _relations(article: Article, publication: Publication) -> dict[str, object]:
    entries: dict[str, list[object]] = defaultdict(list)
    chosen = chosen_keys(article.note.properties, publication.config.options.properties)
    for related in publication.wiki.related[article]:
        key = related.relation.key
        if key in SHOWN or key in chosen:
            if related.label:
                entries[key].append(_entry(related, article, publication.wiki))
        elif (related.target or related.address) and is_cover(related.relation, article):
            entries[key].append(_entry(related, article, publication.wiki))
        elif isinstance(related.target, Article) and related.reference:
            name = respelt(related.reference.target, related.target, publication.wiki)
            entries[_UNNAMED_LINKS].append(f"[[{name}]]")
    return {
        key: values[0] if key in ("resource", *COVERS) and len(values) == 1 else values
        for key, values in entries.items()
    }


def _entry(related: ResolvedRelation, article: Article, wiki: Wiki) -> object:
    relation, target = related.relation, respelt(_target(related), related.target, wiki)
    details = {"relation": plain_text(relation.name), "title": plain_text(relation.title)}
    if relation.key == "sources":
        return _present({"id": _cited_id(related, article), "resource": target, **details})
    return _present({"target": target, **details}) if any(details.values()) else target


def _target(related: ResolvedRelation) -> str:
    """Only the first wiki-link of a value counts, and what stands around it never shows."""
    typed = related.relation.target
    if not related.target and not related.address:
        return plain_text(typed)
    link = _WIKI_LINK.search(typed) if related.target else None
    return strip_comments(link[0] if link else typed).text.strip()


def _cited_id(related: ResolvedRelation, article: Article) -> str:
    """A source's `id` joins it to the footnotes that cite it."""
    sources = article.note.properties.data.get("sources")
    for entry in sources if isinstance(sources, list) else [sources]:
        if isinstance(entry, dict) and entry.get("resource") == related.relation.target:
            name = as_text(entry.get("id"))
            return name if f"[^{name}]" in strip_comments(article.note.body).text else ""
    return ""


def _shown(value: object, *, nested: bool = False) -> object:
    """A page shows no mapping, but a blog reads its dates from one."""
    if isinstance(value, int | float | date):
        return value
    if isinstance(value, dict) and nested:
        return _present({key: _shown(item) for key, item in value.items()})
    if isinstance(value, list) and not any(isinstance(item, list) for item in value):
        return list(filter(None, map(as_text, value)))
    return as_text(value)


def _act(act: Act) -> dict[str, object]:
    return _present({"by": plain_text(act.by), "at": written_date(act.at)})


def _labels(names: Iterable[str]) -> list[str]:
    return list(filter(None, map(plain_text, names)))


def _present(fields: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in fields.items() if value not in (None, "", [], {})}


def as_text(value: object) -> str:
    """Any value as words. A link in it is reduced to its label."""
    if isinstance(value, list):
        if len(value) == 1 and isinstance(value[0], list):  # How YAML reads `[[Note]]`.
            return plain_text(f"[[{', '.join(map(str, value[0]))}]]")
        return ", ".join(filter(None, map(as_text, value)))
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None or isinstance(value, dict) else plain_text(str(value))
