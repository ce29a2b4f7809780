"""What a script that generates pages may know about the vault: its shareable notes."""

from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass

from mkdocs_knowledge.markup.plaintext import as_plain
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.vault.history import NoteDates
from mkdocs_knowledge.vault.notes import Note, PrivateNote, Vault
from mkdocs_knowledge.wiki.articles import make_article
from mkdocs_knowledge.wiki.concealment import Concealer
from mkdocs_knowledge.wiki.documents import is_drawing, parse_note, visible_text
from mkdocs_knowledge.wiki.flavors import Engines
from mkdocs_knowledge.wiki.urls import Url

CURRENT: ContextVar[tuple[Vault, Engines] | None] = ContextVar("vault", default=None)


@dataclass(frozen=True, slots=True)
class SharedNote:
    path: str
    """From the vault's root. `[[path]]` links to the note."""
    title: str
    description: str
    tags: tuple[str, ...]
    categories: tuple[str, ...]
    properties: Mapping[str, object]
    """All of its frontmatter, with its folders' defaults."""
    text: str
    """Its Markdown, without frontmatter and comments."""


def shareable_notes() -> list[SharedNote]:
    if not (current := CURRENT.get()):
        raise UsageError(
            "`shareable_notes()` works in a script or a hook, while the site is built."
        )
    vault, engines = current
    notes = map(Concealer(vault).note, vault.notes.values())
    listed = (n for n in notes if not isinstance(n, PrivateNote) and not n.properties.unlisted)
    return [_shared(note, engines) for note in listed]


def _shared(note: Note, engines: Engines) -> SharedNote:
    engine, drawing = engines.engine(note), is_drawing(note)
    document = parse_note(note, engine).document
    article = make_article(note, document, Url(""), NoteDates())
    return SharedNote(
        path=note.path,
        title=article.title,
        description=as_plain(article.description),
        tags=article.tags,
        categories=article.categories,
        properties=note.properties.data,
        text=visible_text(note.body, engine, drawing)[0],
    )
