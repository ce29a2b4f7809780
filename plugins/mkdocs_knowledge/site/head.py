"""The tags in a page's head for link previews, search engines and feed readers."""

from collections.abc import Callable
from functools import partial
from html import escape

from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from mkdocs_knowledge.markup.plaintext import as_plain
from mkdocs_knowledge.paths import suffix
from mkdocs_knowledge.site.context import BuildContext
from mkdocs_knowledge.site.emitters.feed import FEED_URL, has_feed
from mkdocs_knowledge.site.emitters.snippets import SNIPPETS_URL
from mkdocs_knowledge.wiki.articles import Article, PublishedFile
from mkdocs_knowledge.wiki.relations import is_cover
from mkdocs_knowledge.wiki.urls import Url, href
from mkdocs_knowledge.wiki.wiki import Wiki

_PREVIEW_IMAGES = frozenset({"gif", "jpeg", "jpg", "png", "webp"})


class Head:
    def __init__(self, context: BuildContext, wiki: Wiki) -> None:
        self._context, self._wiki = context, wiki
        self._site_name = escape(context.site.name)
        self._feed = ""
        if has_feed(wiki, context.site):
            self._feed = (
                f'<link rel="alternate" type="application/atom+xml" title="{self._site_name}"'
                f' href="{escape(context.site.absolute(FEED_URL) or "")}">\n'
            )

    def extend(self, html: str, page: Page, article: Article | None) -> str:
        """Add the tags that the theme, a template or another plugin has not written."""
        end = html.find("</head>")
        if end < 0:
            return html
        head, tags = html[:end], self._feed
        description = escape(as_plain(article.description)) if article else ""
        if description and 'name="description"' not in head:
            tags += f'<meta name="description" content="{description}">\n'
        if article and article.is_unlisted:
            tags += '<meta name="robots" content="noindex">\n'
        if article and (cover := self._cover(article, partial(href, article.url))):
            tags += f'<meta name="knowledge-cover" content="{cover}">\n'
        if self._context.options.css_snippets:
            address = get_relative_url(self._context.prefix + SNIPPETS_URL, page.url)
            tags += f'<link rel="stylesheet" href="{address}">\n'
        if "og:title" not in head:
            tags += self._open_graph(page, article, description)
        return html.replace("</head>", f"{tags}</head>", 1)

    def _open_graph(self, page: Page, article: Article | None, description: str) -> str:
        is_home = page.file.dest_uri == f"{self._context.prefix}index.html"
        listing_title = self._site_name if is_home else page.title
        values = (
            ("type", "article" if article and not is_home else "website"),
            ("title", escape(article.title) if article else listing_title),
            ("description", description),
            ("site_name", self._site_name),
            ("url", escape(page.canonical_url or "")),
            ("image", article and not article.note.properties.encrypted and self._image(article)),
        )
        return "".join([f'<meta property="og:{k}" content="{v}">\n' for k, v in values if v])

    def _cover(self, article: Article, address_of: Callable[[Url], str | None]) -> str:
        """Return the address of the picture that a note's properties name, if any."""
        for related in self._wiki.related[article] if article.note.properties.relations else ():
            if is_cover(related.relation, article):
                file = related.target if isinstance(related.target, PublishedFile) else None
                return escape((file and address_of(file.url)) or related.address)
        return ""

    def _image(self, article: Article) -> str:
        """The note's cover, or else its first picture of the kinds that other sites show."""
        if cover := self._cover(article, self._context.site.absolute):
            return cover
        for target in self._wiki.targets[article].values():
            if isinstance(target, PublishedFile) and suffix(target.path) in _PREVIEW_IMAGES:
                return escape(self._context.site.absolute(target.url) or "")
        return ""
