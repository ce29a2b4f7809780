"""What only a vault's owner is served: marks on private notes, and a page of their own."""

import json
from html import escape
from pathlib import Path
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser

from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.site.invocation import OwnerPage
from mkdocs_knowledge.text.i18n import Labels
from mkdocs_knowledge.vault.notes import PrivateNote
from mkdocs_knowledge.wiki.urls import encode
from mkdocs_knowledge.wiki.wiki import Wiki
from mkdocs_knowledge.workspace import Workspace


def private_marks(wiki: Wiki, labels: Labels) -> bytes:
    """Return the script that marks every link to a private note, wherever a page comes by it."""
    private = (a for a in wiki.articles.values() if isinstance(a.note, PrivateNote))
    arguments = json.dumps([[encode(article.url) for article in private], labels["private"]])
    return Path(__file__).with_name("private.js").read_bytes() + f"start(...{arguments});".encode()


def render_owner_page(page: OwnerPage, workspace: Workspace, wiki: Wiki, frame: bytes) -> bytes:
    """`frame` is the 404 page, whose addresses hold at any depth."""

    def address(path: VaultPath) -> str | None:
        article = wiki.articles.get(path)
        return quote(wiki.layout.base_path) + encode(article.url) if article else None

    try:
        content = page.render(workspace.project, workspace.scope.chosen, address)
    except (UsageError, OSError) as error:  # A damaged file spoils no other page.
        content = f"<h1>{escape(page.title)}</h1><p>{escape(str(error))}</p>"
    return _framed(page.title, content, frame)


def _framed(name: str, content: str, page: bytes) -> bytes:
    """In place of what a page of the theme says."""
    tree = LexborHTMLParser(page)
    if title := tree.css_first("title"):
        title.inner_html = escape(name)
    if place := tree.css_first("article") or tree.body:
        place.inner_html = content
    return (tree.html or "").encode()
