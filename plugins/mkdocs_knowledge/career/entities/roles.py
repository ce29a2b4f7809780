"""The extensions that list a person's published roles on their page."""

from html import escape
from typing import TYPE_CHECKING

from mkdocs_knowledge.career.entities.kinds import entity_type
from mkdocs_knowledge.career.entities.reader import LOCALES
from mkdocs_knowledge.extensions import Transformer
from mkdocs_knowledge.wiki.articles import Article

if TYPE_CHECKING:
    from mkdocs_knowledge.extensions import CustomSlot, NoteTree, PageFiller, Wiki


def _add_slot(note: "NoteTree") -> None:
    if heading := note.html.css_first("h2"):
        heading.insert_before(note.slot("roles"))
    elif note.html.body:
        note.html.body.insert_child(note.slot("roles"))


def render(slot: "CustomSlot", page: "PageFiller") -> str:
    """List the roles that the person names and those that name the person, the latest first."""
    from mkdocs_knowledge.text.i18n import translations  # It loads Babel.

    wiki, person = page.wiki, page.article
    naming = (role for role in wiki.sources(person) if not role.is_unlisted)
    roles = {role for role in naming if entity_type(role.path) == "experience"}
    roles.update(_related(wiki, person, "experience"))
    if not roles:
        return ""
    items = []
    for role in sorted(roles, key=lambda role: (_value(role, "span"), role.path), reverse=True):
        named = (role, *_related(wiki, role, "organization"))
        parts = [f'<a href="{page.href(each)}">{escape(each.title)}</a>' for each in named]
        items.append(
            f"<li>{', '.join(filter(None, [*parts, escape(_value(role, 'period'))]))}</li>\n"
        )
    heading = translations(LOCALES, _value(person, "locale"), "properties")["experiences"]
    return (
        f'<div class="knowledge-roles"><h2>{escape(heading)}</h2>\n<ul>{"".join(items)}</ul></div>'
    )


def _related(wiki: "Wiki", source: Article, kind: str) -> list[Article]:
    targets = (related.target for related in wiki.related[source])
    return [t for t in targets if isinstance(t, Article) and entity_type(t.path) == kind]


def _value(article: Article, key: str) -> str:
    return str(article.note.properties.data.get(key, ""))


transformer = Transformer(_add_slot, applies_to=lambda note: entity_type(note.path) == "person")
