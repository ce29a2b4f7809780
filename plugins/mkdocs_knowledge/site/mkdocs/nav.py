"""The navigation: an explicit one is pruned, and an automatic one follows the folders."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from html import escape
from itertools import filterfalse
from typing import cast

from mkdocs.structure import StructureItem
from mkdocs.structure.files import File, InclusionLevel
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page
from mkdocs.utils import dirname_to_title

from mkdocs_knowledge import compat
from mkdocs_knowledge.markup.links import is_external
from mkdocs_knowledge.paths import ROOT, is_markdown, stem
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.listings import Listing, Listings


def drop_pages(nav: Navigation, files: Collection[File]) -> None:
    """Take pages out of a navigation that another plugin has made, and the sections left empty.

    A link to a note that has no page goes too: its title may be that of a private one.
    """

    def is_gone(item: StructureItem) -> bool:
        if isinstance(item, Link):
            return is_markdown(item.url.partition("#")[0]) and not is_external(item.url)
        return getattr(item, "file", None) in files or id(item) in emptied

    emptied: set[int] = set()
    before = outline(nav.items)

    def kept(items: Sequence[StructureItem]) -> list[StructureItem]:
        for section in (item for item in items if isinstance(item, Section) and item.children):
            section.children = kept(section.children)
            emptied.update([] if section.children or section.is_page else [id(section)])
        return list(filterfalse(is_gone, items))

    nav.items = kept(nav.items)
    if outline(nav.items) != before:
        _link_pages(nav)


class FolderTree:
    """The automatic navigation, with each folder's index or listing as its first page."""

    def __init__(
        self, listings: Listings, pages: Mapping[Article | Listing, Page], *, like_a_vault: bool
    ) -> None:
        """`like_a_vault` names and orders entries as Obsidian does, rather than as MkDocs does."""
        self.listings: dict[int, Listing] = {}
        """By the identity of their sections, which cannot be hashed."""
        self._pages, self._like_a_vault = pages, like_a_vault
        self._home = listings.folders[ROOT].index
        items = self._entries(listings.folders[ROOT], None)
        items += [pages[overview] for overview in listings.overviews.values()]
        self.nav = Navigation(items, [])
        _link_pages(self.nav)

    def _entries(self, folder: Listing, section: Section | None) -> list[StructureItem]:
        self.listings[id(section)] = folder
        articles = [article for article in folder.articles if article is not self._home]
        children = folder.children
        if not self._like_a_vault:
            articles.sort(key=lambda article: article.path)
            children = sorted(children, key=lambda child: child.name)
        pages = [self._pages[article] for article in articles]
        pages = [page for page in pages if page.file.inclusion is not InclusionLevel.NOT_IN_NAV]
        sections = list(filter(None, map(self._section, children)))
        index = folder.index or folder
        for article in (a for a in (index, *articles) if isinstance(a, Article)):
            if article.is_folder_note and self._like_a_vault:
                # By this name, MkDocs and themes know the page of a section.
                self._pages[article].file.name = "index" if article is index else stem(article.path)
        first = [] if section and index is self._home else [self._pages[index]]
        items: list[StructureItem] = (
            [*first, *sections, *pages] if self._like_a_vault else [*first, *pages, *sections]
        )
        for item in items:
            item.parent = section
        return items

    def _section(self, folder: Listing) -> Section | None:
        """None if `not_in_nav` leaves nothing of the folder but its listing."""
        title = folder.title if self._like_a_vault else dirname_to_title(folder.title)
        section = Section(escape(title), [])
        section.children = self._entries(folder, section)
        pages = (item for item in section.children if isinstance(item, Page))
        has_note = any(page.file.inclusion is not InclusionLevel.NOT_IN_NAV for page in pages)
        return section if has_note or any(item.is_section for item in section.children) else None


def group_sections(
    listing: Listing, pages: Mapping[Article | Listing, Page], found: dict[int, Listing]
) -> StructureItem:
    """Nest the pages of tags or categories below their overview, and note each section's listing.

    The sections stay outside the navigation, which would grow with every tag.
    """
    page = pages[listing]
    if not listing.children:
        return page
    children = [page, *(group_sections(child, pages, found) for child in listing.children)]
    section = Section(page.title or "", children)
    found[id(section)] = listing
    for child in children:
        child.parent = section
    return section


def _link_pages(nav: Navigation) -> None:
    nav.pages = list(pages_in(nav.items))
    for earlier, page, later in zip(
        [None, *nav.pages], nav.pages, [*nav.pages[1:], None], strict=False
    ):
        page.previous_page, page.next_page = earlier, later


def pages_in(items: Sequence[StructureItem]) -> Iterator[Page]:
    for item in items:
        if item.is_page:
            yield cast("Page", item)
        elif item.is_section:
            yield from pages_in(cast("Section", item).children)


def outline(items: Sequence[StructureItem]) -> list[object]:
    """Equal before and after `on_nav` unless another plugin has arranged the navigation."""
    return [
        (id(item), compat.given_title(item), outline(getattr(item, "children", None) or []))
        for item in items
    ]
