"""The place of the memory's dashboard in the owner's view of the site. No build has one."""

from html import escape
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser

from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.site.context import BuildContext
from mkdocs_knowledge.site.invocation import Dashboard
from mkdocs_knowledge.site.theme.banners import with_banner
from mkdocs_knowledge.wiki.urls import encode
from mkdocs_knowledge.wiki.wiki import Wiki

DASHBOARD_URL = "_memory/"

_BANNER = (
    '<aside class="md-banner" aria-label="Private view"><div class="md-banner__inner md-grid '
    'md-typeset">Private notes are shown. <a href="{}" style="color: inherit; text-decoration: '
    'underline">Memory dashboard</a></div></aside>'
)


def with_dashboard_link(html: str, base_path: str) -> str:
    return with_banner(html, _BANNER.format(escape(quote(base_path) + DASHBOARD_URL)))


def dashboard_page(dashboard: Dashboard, setup: BuildContext, wiki: Wiki, frame: bytes) -> bytes:
    """`frame` is the 404 page, whose addresses hold at any depth."""

    def address(path: VaultPath) -> str | None:
        article = wiki.articles.get(path)
        return quote(setup.base_path) + encode(article.url) if article else None

    try:
        content = dashboard(setup.project, sorted(setup.scope.chosen), address)
    except (UsageError, OSError) as error:  # A damaged file of the memory spoils no other page.
        content = f"<h1>Memory</h1><p>{escape(str(error))}</p>"
    return _framed(content, frame)


def _framed(content: str, page: bytes) -> bytes:
    """In place of what a page of the theme says."""
    tree = LexborHTMLParser(page)
    if title := tree.css_first("title"):
        title.inner_html = "Memory"
    if place := tree.css_first("article") or tree.body:
        place.inner_html = content
    return (tree.html or "").encode()
