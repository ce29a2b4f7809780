"""MkDocs' navigation: an explicit one is pruned, an automatic one is completed."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from html import escape
from itertools import pairwise
from typing import Any

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page

from mkdocs_knowledge.markup.links import is_external
from mkdocs_knowledge.vault.paths import ROOT, VaultPath, folders_above, is_note, suffix
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.graph import Wiki
from mkdocs_knowledge.wiki.listings import Kind, Listing


def prune(nav: Any, published: Mapping[str, object], on_missing: Callable[[str], None]) -> Any:
    """An entry for a missing note would keep its title, and a private note is a missing one."""
    folders = {folder for path in published for folder in folders_above(path)} | set(Kind)

    def pruned(entry: Any) -> Any:
        if isinstance(entry, list):
            return [kept for item in entry if (kept := pruned(item))]
        if isinstance(entry, dict):
            return {title: kept for title, item in entry.items() if (kept := pruned(item))}
        if not isinstance(entry, str) or is_external(entry) or not _names_a_file(entry):
            return entry
        path = posixpath.normpath(entry.partition("#")[0]).lstrip("/")
        if path in published or path in folders or f"{path}.md" in published or path == ".":
            return entry
        on_missing(path)
        return None

    return pruned(nav)


def _names_a_file(entry: str) -> bool:
    """Other plugins have their own syntax for entries, and `/path` may be another site's."""
    location = entry.partition("#")[0]
    if entry.startswith(("!", "...")) or "*" in entry:
        return False
    return is_note(location) or (entry[:1] != "/" and (entry[-1:] == "/" or bool(suffix(location))))


class Arranger:
    """Puts the generated pages into an automatic navigation."""

    def __init__(
        self, wiki: Wiki, pages: Mapping[Article | Listing, Page], *, like_a_vault: bool
    ) -> None:
        """`like_a_vault` names and orders entries as Obsidian does, rather than as MkDocs does."""
        self.listings: dict[int, Listing] = {}
        """By the identity of their sections, which cannot be hashed."""
        self._wiki, self._pages, self._like_a_vault = wiki, pages, like_a_vault

    def arrange(self, nav: Navigation) -> None:
        self._arrange(nav.items, None, self._wiki.listings.folders[ROOT])
        nav.items += [self._pages[listing] for listing in self._wiki.listings.overviews.values()]
        nav.pages[:] = _pages_in(nav.items)
        nav.pages[0].previous_page = None
        for earlier, later in pairwise(nav.pages):
            earlier.next_page, later.previous_page, later.next_page = later, earlier, None

    def _arrange(
        self, items: list[StructureItem], section: Section | None, folder: Listing
    ) -> None:
        self.listings[id(section)] = folder
        subfolders = {child.name: child for child in folder.children}
        entries: dict[int, Article | Listing] = {id(self._pages[a]): a for a in folder.articles}
        for item in items:
            if isinstance(item, Section) and (child := _folder_of(item, subfolders)):
                entries[id(item)] = child
                item.title = escape(child.title if self._like_a_vault else item.title)
                self._arrange(item.children, item, child)
        if self._like_a_vault:
            ranks = {entry: rank for rank, entry in enumerate([*folder.children, *folder.articles])}
            items.sort(
                key=lambda item: ranks[entries[id(item)]] if id(item) in entries else len(ranks)
            )
        index = self._pages[folder.index or folder]
        if index.parent and index.parent is not section:  # A home page from deep in the vault.
            index.parent.children[:] = [item for item in index.parent.children if item is not index]
        items[:] = [index, *(item for item in items if item is not index)]
        index.parent = section


def _folder_of(section: Section, folders: Mapping[str, Listing]) -> Listing | None:
    first = next(_pages_in(section.children), None)
    above = folders_above(VaultPath(first.file.src_uri)) if first else ()
    return next((folders[path] for path in above if path in folders), None)


def _pages_in(items: list[StructureItem]) -> Iterator[Page]:
    for item in items:
        if isinstance(item, Page):
            yield item
        yield from _pages_in(getattr(item, "children", None) or [])
