"""Renders our parts of a page, from the templates in `knowledge/`."""

from collections.abc import Iterable, Mapping
from functools import partial
from html import escape

from markupsafe import Markup

from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.markup.plaintext import as_html
from mkdocs_knowledge.paths import ROOT, fold
from mkdocs_knowledge.project.options import Flavor
from mkdocs_knowledge.site.context import BuildContext
from mkdocs_knowledge.site.emitters.snippets import NOTE_CLASSES
from mkdocs_knowledge.site.properties import property_rows, trust
from mkdocs_knowledge.site.theme.environment import TemplateEnvironment
from mkdocs_knowledge.vault.notes import PrivateNote
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.backlinks import Backlink, group_by_category, is_person_or_project
from mkdocs_knowledge.wiki.listings import Listing, ListingKind
from mkdocs_knowledge.wiki.relations import category_notes
from mkdocs_knowledge.wiki.urls import Url, encode, href
from mkdocs_knowledge.wiki.wiki import Wiki

_SENTENCE = "<div>{}<b>{}</b>{}</div>"
_RELATION = ' <span class="knowledge-relation" data-relation="{}">{}</span>'
_DATE = ' <time datetime="{}">{}</time>'
# Tells the browser which note this is, and what to add to it.
_MARK = '<aside class="knowledge-related" data-note="{}" data-shows="{}" hidden></aside>'
_LONGEST_OPEN_LIST, _OPEN_WHEN_FOLDED = 20, 15
_MOST_IN_GRAPH = 10_000  # A browser would lay out more for a minute, and no eye could use them.
_PERMALINK = ' title="{}">¶</a>'


class ContentRenderer:
    def __init__(self, context: BuildContext, wiki: Wiki, templates: TemplateEnvironment) -> None:
        self._env, self._wiki, self._labels = templates.ours, wiki, context.site.labels
        self._site_name, self._properties = context.site.name, context.options.properties
        self._shows = context.site.shows
        self._classes = NOTE_CLASSES if context.options.css_snippets else ()

    def article(self, article: Article, content: str, label: str, *, with_tags: bool) -> str:
        """Return a note's content, with its title and properties above and its backlinks below.

        `label` is MkDocs' title for the page, as HTML.
        """
        content = self._translated(content)
        above, end_tag, below = content.partition("</h1>")
        is_mkdocs = article.flavor is Flavor.MKDOCS
        has_title = bool(end_tag if is_mkdocs else article.document.title)
        heading = f"<h1>{label if is_mkdocs else Markup.escape(article.title)}</h1>"
        listings, properties = self._wiki.listings, article.note.properties
        backlinks = self._wiki.backlinks(article)
        is_dossier = bool(backlinks) and is_person_or_project(article, backlinks)
        groups = group_by_category(backlinks, listings) if is_dossier else [(None, backlinks)]
        return self._render(
            "article",
            article.url,
            article=article,
            title=Markup(above + end_tag if has_title else heading),
            content=Markup(below if has_title else content),
            private=isinstance(article.note, PrivateNote),
            status=plain_text(properties.status),
            classes=" ".join(() if is_mkdocs else (*self._classes, *properties.css_classes)),
            categories=self._categories(article),
            tags=_listings_of(article.tags, listings.tags) if with_tags else [],
            facts=property_rows(article, self._wiki, self._labels, self._properties),
            trust=trust(properties),
            is_dossier=is_dossier,
            backlinks=[
                (category, *_folded([self._backlink(b, article, dated=is_dossier) for b in links]))
                for category, links in groups
                if links
            ],
            mark=self._mark(article, linked=bool(backlinks) or self._wiki.leads_on(article)),
        )

    def listing(self, listing: Listing, page: int) -> str:
        if listing.kind is ListingKind.GRAPH:
            has_categories = bool(self._wiki.listings.categories)
            size = {"notes": len(self._wiki.listed), "most": _MOST_IN_GRAPH}
            return self._render("graph", listing.url, has_categories=has_categories, **size)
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
        if listing.kind is ListingKind.TAG:
            return f"#{listing.name}"
        if listing.kind in (ListingKind.FOLDER, ListingKind.CATEGORY):
            return listing.title or self._site_name
        return self._labels[listing.kind]

    def _categories(self, article: Article) -> list[tuple[str, Url]]:
        """Return each one's name, with the URL of the note that it links to or of its listing."""
        notes, found = category_notes(self._wiki.related[article]), []
        for name in article.categories:
            if name in notes:
                found.append((name, notes[name].url))
            elif listing := self._wiki.listings.categories.get(fold(name)):
                found.append((listing.name, listing.url))
        return found

    def _mark(self, article: Article, *, linked: bool) -> Markup:
        possible = {"graph": linked, "related": linked or article.tags}
        shown = " ".join([name for name, can in possible.items() if can and self._shows(name)])
        is_wanted = shown and not article.is_unlisted
        return Markup(_MARK.format(encode(article.url), shown) if is_wanted else "")

    def _translated(self, content: str) -> str:
        """Translate the permalinks' label, which cached documents hold in English."""
        english, own = "Permanent link", self._labels["permalink"]
        if own == english:
            return content
        return content.replace(_PERMALINK.format(english), _PERMALINK.format(own))

    def _backlink(self, link: Backlink, article: Article, *, dated: bool) -> str:
        """Return one list item. Jinja is too slow for so many."""
        source = link.source
        parts = [f'<li><a href="{href(article.url, source.url)}">{escape(source.title)}</a>']
        parts += [_RELATION.format(escape(r), escape(self._labels.name(r))) for r in link.relations]
        if dated and (date := source.created or source.updated):
            parts.append(_DATE.format(date, self._labels.date(date)))
        for mention in link.mentions:
            words = mention.before, mention.label or article.title, mention.after
            parts.append("\n" + _SENTENCE.format(*map(as_html, words)))
        return "".join(parts) + "</li>\n"

    def _render(self, name: str, url: Url, **values: object) -> str:
        template = self._env.get_template(f"knowledge/{name}.html")
        return template.render(values, labels=self._labels, href=partial(href, url))


def _listings_of(names: Iterable[str], listings: Mapping[str, Listing]) -> list[Listing]:
    """Return each name's listing. A name that only unlisted notes have has no listing."""
    return [listing for name in names if (listing := listings.get(fold(name)))]


def _folded(entries: list[str]) -> tuple[Markup, Markup, int]:
    """Return the entries that show at once, those that are folded away, and their number."""
    cut = _OPEN_WHEN_FOLDED if len(entries) > _LONGEST_OPEN_LIST else len(entries)
    return Markup("".join(entries[:cut])), Markup("".join(entries[cut:])), len(entries) - cut
