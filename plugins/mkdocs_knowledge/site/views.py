"""Renders our parts of a page, from the templates in `knowledge/`."""

from collections.abc import Sequence
from functools import cache, partial
from html import escape, unescape
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.markup.prose import as_html
from mkdocs_knowledge.site.contents import contents_html
from mkdocs_knowledge.site.facts import facts
from mkdocs_knowledge.site.others import has_templates
from mkdocs_knowledge.site.setup import Setup
from mkdocs_knowledge.site.theme import TEMPLATES
from mkdocs_knowledge.vault.notes import PrivateNote
from mkdocs_knowledge.vault.paths import ROOT, fold
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.backlinks import Backlink
from mkdocs_knowledge.wiki.graph import Wiki
from mkdocs_knowledge.wiki.listings import Kind, Listing
from mkdocs_knowledge.wiki.urls import Url, href

_SENTENCE = "<div>{}<b>{}</b>{}</div>"


class Templates:
    """MkDocs' environment, which escapes nothing, and ours beside it, which escapes all."""

    def __init__(self, env: Environment, setup: Setup) -> None:
        self.env = env
        self.ours = env.overlay(
            autoescape=True, trim_blocks=True, lstrip_blocks=True, cache_size=50
        )
        self.ours.filters = env.filters | {"prose": lambda text: Markup(as_html(text))}
        config, folders = setup.config, setup.config.theme.dirs
        theme = FileSystemLoader(folders[folders.index(str(TEMPLATES)) + 1 :])
        words: Any = env.get_template("partials/language.html").make_module({"config": config})
        self.contents_title = str(config.mdx_configs.get("toc", {}).get("title") or words.t("toc"))
        restyled = has_templates(config) or "material/typeset" in config.plugins
        env.globals |= {
            "knowledge_labels": setup.labels,
            "knowledge_contents": None if restyled else contents_html,
            "knowledge_contents_title": self.contents_title,
            # The theme's own template, where ours has taken its name.
            "knowledge_theme_template": cache(
                partial(theme.load, env, globals=env.make_globals(None))
            ),
        }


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
            backlinks=[_backlink(link, article) for link in self._wiki.backlinks(article)],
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


def _backlink(link: Backlink, article: Article) -> tuple[Markup, Sequence[str], Markup]:
    """The link, its relations' names and its sentences. There are too many for Jinja's pace."""
    sentences = [
        _SENTENCE.format(as_html(m.before), as_html(m.label or article.title), as_html(m.after))
        for m in link.mentions
    ]
    source = f'<a href="{href(article.url, link.source.url)}">{escape(link.source.title)}</a>'
    return Markup(source), link.relations, Markup("".join(sentences))
