"""The tags in a page's head for link previews, search engines and feed readers."""

from html import escape

from mkdocs.structure.pages import Page

from mkdocs_knowledge.markup.plaintext import as_plain
from mkdocs_knowledge.paths import suffix
from mkdocs_knowledge.site.context import BuildContext
from mkdocs_knowledge.site.emitters.feed import FEED_URL, has_feed
from mkdocs_knowledge.wiki.articles import Article, PublishedFile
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

    def _image(self, article: Article) -> str:
        """The note's first picture, of the kinds that other sites show."""
        for target in self._wiki.targets[article].values():
            if isinstance(target, PublishedFile) and suffix(target.path) in _PREVIEW_IMAGES:
                return escape(self._context.site.absolute(target.url) or "")
        return ""
