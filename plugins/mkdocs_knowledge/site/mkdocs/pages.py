"""MkDocs' pages: those of notes, and those of the wiki's listings."""

from html import escape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel
from mkdocs.structure.pages import Page

from mkdocs_knowledge.site.mkdocs.files import set_url
from mkdocs_knowledge.site.theme.files import TEMPLATES
from mkdocs_knowledge.wiki.urls import Url, file_of

_TEMPLATE = str(TEMPLATES / "knowledge/listing.html")


class WikiPage(Page):
    """Our URLs are always normal, so they need none of MkDocs' costly care."""

    def _set_canonical_url(self, base: str | None) -> None:
        self.canonical_url = self.abs_url = None
        if base:
            self.canonical_url = f"{base.removesuffix('/')}/{self.url}"
            self.abs_url = "/" + self.canonical_url.split("/", 3)[3]


def listing_page(url: Url, title: str, config: MkDocsConfig) -> Page:
    # A made-up source, named after the output so that no two listings share one.
    file = File.generated(
        config, f"{file_of(url)}.listing.md", content="", inclusion=InclusionLevel.NOT_IN_NAV
    )
    file.abs_src_path = _TEMPLATE  # Some plugins expect every page to have a file on disk.
    file.generated_by, file.name = "knowledge", "index"
    set_url(file, url)
    page = WikiPage(escape(title), file, config)
    page.markdown = ""
    return page
