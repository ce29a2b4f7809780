"""The second half of a build: from articles to the pages and files that MkDocs writes."""

from collections.abc import Collection, Mapping
from urllib.parse import unquote, urlsplit

from jinja2 import Environment, FileSystemLoader
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from mkdocs_knowledge.search.index import build_index
from mkdocs_knowledge.site.entries import search_entries
from mkdocs_knowledge.site.files import remove, set_url, url_of
from mkdocs_knowledge.site.generated import listing_pages
from mkdocs_knowledge.site.labels import Labels
from mkdocs_knowledge.site.nav import Arranger
from mkdocs_knowledge.site.options import Options
from mkdocs_knowledge.site.sidebar import Sidebar
from mkdocs_knowledge.site.theme import ASSETS_URL, LIBRARIES, TEMPLATES
from mkdocs_knowledge.site.views import Views
from mkdocs_knowledge.vault.paths import ROOT, VaultPath
from mkdocs_knowledge.vault.problems import Problem
from mkdocs_knowledge.wiki.articles import Article, Attachment
from mkdocs_knowledge.wiki.graph import Surroundings, Wiki
from mkdocs_knowledge.wiki.linking import Linker
from mkdocs_knowledge.wiki.listings import Listing
from mkdocs_knowledge.wiki.urls import Url, UrlStyle

UNDATED = "1970-01-01"
"""MkDocs needs a date for every page, and would use today's. Our sitemap leaves this one out."""
_MATERIAL_NAV_LIMIT = 300
_MATERIAL_NAV_FEATURES = (
    "navigation.expand",
    "navigation.sections",
    "navigation.tabs",
    "toc.integrate",
)


def make_wiki(
    articles: Collection[Article],
    optional: Collection[VaultPath],
    style: UrlStyle,
    files: Files,
    config: MkDocsConfig,
) -> Wiki:
    """`optional` are the attachments that are published only if they are used."""
    notes = {article.path for article in articles}
    others = [
        Attachment(VaultPath(file.src_uri), url_of(file))
        for file in files
        if file.src_uri not in notes and not file.inclusion.is_excluded()
    ]
    fixed = [file for file in others if file.path not in optional]
    fixed += [Attachment(VaultPath(name), Url(name)) for name in config.theme.static_templates]
    base_path = unquote(urlsplit(config.site_url or "/").path).rstrip("/") + "/"
    site = Surroundings(style, base_path, fixed)
    return Wiki(articles, [file for file in others if file.path in optional], site)


class Publishing:
    def __init__(
        self,
        wiki: Wiki,
        pages: Mapping[Article, Page],
        env: Environment,
        options: Options,
        config: MkDocsConfig,
    ) -> None:
        self.problems: list[Problem] = []
        self._wiki, self._env, self._config = wiki, env, config
        self._pages: dict[Article | Listing, Page] = dict(pages.items())
        self._later_pages: dict[Listing, list[Page]] = {}
        self._articles = {id(page): article for article, page in pages.items()}
        self._language = str(config.theme.get("language") or "en")
        self._labels = Labels(self._language)
        self._views = Views(env, wiki, self._labels, config.site_name, options.properties)

    def link(self) -> None:
        linker = Linker(self._wiki)
        for article in self._wiki.articles.values():
            self._pages[article].content, exceeded = linker.render(article)
            if exceeded:
                cause = f"the note's embeds {exceeded}, so the rest are shown as links"
                self.problems.append(
                    Problem(article.path, article.note.first_line, cause, "Embed less")
                )

    def add_listings(self, files: Files) -> None:
        for listing in self._wiki.listings.generated():
            first, *later = listing_pages(listing, self._views, self._labels, files, self._config)
            self._pages[listing], self._later_pages[listing] = first, later
        for file in files.documentation_pages():
            if file.page:
                article = self._articles.get(id(file.page))
                dated = article and article.date
                file.page.update_date = dated.moment.date().isoformat() if dated else UNDATED

    def add_search(self, files: Files) -> None:
        index = build_index(search_entries(self._wiki.articles.values()), self._language)
        for name, content in index.items():
            path, inclusion = f"{ASSETS_URL}/{name}", InclusionLevel.INCLUDED
            files.append(File.generated(self._config, path, content=content, inclusion=inclusion))

    def drop_unused(self, files: Files, optional: Collection[VaultPath]) -> set[VaultPath]:
        """Remove the attachments and libraries that no page uses, and return the attachments."""
        used = {file.path: file for file in self._wiki.used_attachments() if file.path in optional}
        for path, attachment in used.items():
            set_url(files.src_uris[path], attachment.url)
        unused = set(optional) - used.keys()
        remove(files, unused)
        for folder, sign in LIBRARIES.items():
            if not any(sign in article.document.html for article in self._wiki.articles.values()):
                remove(files, [p for p in files.src_uris if p.startswith(f"{ASSETS_URL}/{folder}")])
        return unused

    def navigate(self, nav: Navigation, *, automatic: bool, like_a_vault: bool) -> None:
        arranger = Arranger(self._wiki, self._pages, like_a_vault=like_a_vault)
        if automatic:
            arranger.arrange(nav)
            for listing, later in self._later_pages.items():
                section = self._pages[listing.index or listing].parent
                for page in (self._pages[listing], *later):
                    page.parent = section
        root = self._wiki.listings.folders[ROOT]
        nav.homepage = self._pages[root.index or root]
        if automatic and like_a_vault:
            nav.homepage.title = self._labels["home"]
        features = self._config.theme.get("features") or ()
        styled = not automatic or any(feature in features for feature in _MATERIAL_NAV_FEATURES)
        if not styled or len(nav.pages) > _MATERIAL_NAV_LIMIT:
            self._use_sidebar(Sidebar(nav, arranger.listings, self._labels))
        overviews = [self._pages[listing] for listing in self._wiki.listings.overviews.values()]
        self._env.globals |= {
            "knowledge_labels": self._labels,
            "knowledge_undated": UNDATED,
            "knowledge_overviews": overviews,
        }

    def complete(self, page: Page, *, with_tags: bool) -> None:
        """Put the title, the properties and the backlinks around a note's content."""
        if article := self._articles.get(id(page)):
            page.content = self._views.article(article, page.content or "", with_tags=with_tags)

    def _use_sidebar(self, sidebar: Sidebar) -> None:
        self._env.globals["knowledge_sidebar"] = sidebar.levels
        if isinstance(loader := self._env.loader, FileSystemLoader):
            place = loader.searchpath.index(str(TEMPLATES))
            loader.searchpath.insert(place, str(TEMPLATES / "sidebar"))
