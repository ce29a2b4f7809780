"""Makes MkDocs pages of the wiki's listings."""

from html import escape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

from mkdocs_knowledge.site.files import set_url
from mkdocs_knowledge.site.labels import Labels
from mkdocs_knowledge.site.views import Views
from mkdocs_knowledge.wiki.listings import Listing
from mkdocs_knowledge.wiki.urls import Url, file_of


def listing_pages(
    listing: Listing, views: Views, labels: Labels, files: Files, config: MkDocsConfig
) -> list[Page]:
    pages = []
    for number, url in enumerate(listing.pages):
        title = views.title(listing)
        if number:
            title = f"{title} ({labels.count('page', number + 1)})"
        page = _page(url, escape(title), files, config)
        _announce(page, views.listing(listing, number), files, config)
        pages.append(page)
    return pages


def _page(url: Url, title: str, files: Files, config: MkDocsConfig) -> Page:
    name = f"{file_of(url).removesuffix('.html')}.md"
    while name in files.src_uris:
        name = f"{name}.md"
    file = File.generated(config, name, content="", inclusion=InclusionLevel.NOT_IN_NAV)
    file.generated_by, file.name = "knowledge", "index"
    set_url(file, url)
    files.append(file)
    return Page(title, file, config)


def _announce(page: Page, html: str, files: Files, config: MkDocsConfig) -> None:
    """Listings come after MkDocs has read the pages, but plugins count on seeing every page."""
    config.plugins.on_pre_page(page, config=config, files=files)
    page.markdown = ""
    config.plugins.on_page_markdown("", page=page, config=config, files=files)
    page.content = config.plugins.on_page_content(html, page=page, config=config, files=files)
