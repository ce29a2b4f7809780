"""Renders our parts of a page, from the templates in `knowledge/`."""

from collections.abc import Sequence
from functools import partial

from jinja2 import Environment
from markupsafe import Markup

from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.markup.prose import as_html
from mkdocs_knowledge.site.facts import facts
from mkdocs_knowledge.site.labels import Labels
from mkdocs_knowledge.vault.notes import PrivateNote
from mkdocs_knowledge.vault.paths import ROOT, fold
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.graph import Wiki
from mkdocs_knowledge.wiki.listings import Kind, Listing
from mkdocs_knowledge.wiki.urls import Url, href


class Views:
    def __init__(
        self,
        env: Environment,
        wiki: Wiki,
        labels: Labels,
        site_name: str,
        properties: Sequence[str],
    ) -> None:
        # MkDocs' environment escapes nothing. Ours escapes all that is not marked as HTML.
        self._env = env.overlay(
            autoescape=True, trim_blocks=True, lstrip_blocks=True, cache_size=50
        )
        self._env.filters = env.filters | {"prose": lambda text: Markup(as_html(text))}
        self._wiki, self._labels = wiki, labels
        self._site_name, self._properties = site_name, properties

    def article(self, article: Article, content: str, *, with_tags: bool) -> str:
        """The note's content, with its title and properties above and its backlinks below."""
        above, end_tag, below = content.partition("</h1>")
        title = above + end_tag if article.document.title else ""
        listings, properties = self._wiki.listings, article.note.properties
        return self._render(
            "article",
            article.url,
            article=article,
            title=Markup(title),
            content=Markup(below if title else content),
            private=isinstance(article.note, PrivateNote),
            status=plain_text(properties.status),
            categories=[listings.categories[fold(name)] for name in article.categories],
            tags=[listings.tags[fold(name)] for name in article.tags] if with_tags else [],
            facts=facts(article, self._wiki, self._labels, self._properties),
            backlinks=self._wiki.backlinks.get(article, []),
        )

    def listing(self, listing: Listing, page: int) -> str:
        children, articles = listing.entries(page)
        is_home = listing is self._wiki.listings.folders[ROOT] and not listing.index and not page
        return self._render(
            "listing",
            listing.pages[page],
            listing=listing,
            title=self.title(listing),
            page=page,
            children=children,
            articles=articles,
            overviews=self._wiki.listings.overviews if is_home else {},
        )

    def title(self, listing: Listing) -> str:
        if listing.kind is Kind.TAG:
            return f"#{listing.name}"
        if listing.kind in (Kind.FOLDER, Kind.CATEGORY):
            return listing.title or self._site_name
        return self._labels[listing.kind]

    def _render(self, name: str, url: Url, **values: object) -> str:
        template = self._env.get_template(f"knowledge/{name}.html")
        return template.render(values, labels=self._labels, href=partial(href, url))
