"""Renders our parts of a page, from the templates in `knowledge/`."""

from functools import cache, partial
from html import unescape

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.markup.prose import as_html
from mkdocs_knowledge.site.facts import facts
from mkdocs_knowledge.site.setup import Setup
from mkdocs_knowledge.site.theme import TEMPLATES
from mkdocs_knowledge.vault.notes import PrivateNote
from mkdocs_knowledge.vault.paths import ROOT, fold
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.graph import Wiki
from mkdocs_knowledge.wiki.listings import Kind, Listing
from mkdocs_knowledge.wiki.urls import Url, href


class Templates:
    """MkDocs' environment, which escapes nothing, and ours beside it, which escapes all."""

    def __init__(self, env: Environment, setup: Setup) -> None:
        self.env = env
        self.ours = env.overlay(
            autoescape=True, trim_blocks=True, lstrip_blocks=True, cache_size=50
        )
        self.ours.filters = env.filters | {"prose": lambda text: Markup(as_html(text))}
        folders = setup.config.theme.dirs
        theme = FileSystemLoader(folders[folders.index(str(TEMPLATES)) + 1 :])
        theme_nav = cache(lambda: theme.load(env, "partials/nav.html", env.make_globals(None)))
        env.globals |= {"knowledge_labels": setup.labels, "knowledge_theme_nav": theme_nav}


class Views:
    def __init__(self, setup: Setup, wiki: Wiki, templates: Templates) -> None:
        self._env, self._wiki, self._labels = templates.ours, wiki, setup.labels
        self._site_name, self._properties = (
            unescape(setup.config.site_name),
            setup.options.properties,
        )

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
            backlinks=self._wiki.backlinks(article),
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
