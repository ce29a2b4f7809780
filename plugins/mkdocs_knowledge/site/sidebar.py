"""A sidebar whose cost does not grow with the vault.

It opens only the folders above the page, and shows a window of each. An entry's HTML is the
same on every page but for the way to the site's root, so it is made once.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from mkdocs_knowledge.markup.links import is_external
from mkdocs_knowledge.site.labels import Labels
from mkdocs_knowledge.wiki.listings import SHORT_FOLDER, Listing
from mkdocs_knowledge.wiki.urls import encode

_PINNED = 3
"""Recent changes, categories and tags."""
_ROOT = "\x01"
_ENTRY = '<li class="md-nav__item{}"><a href="{}" class="md-nav__link">{}</a></li>'
_FOLDER_CLASSES = " md-nav__item--pruned md-nav__item--nested"
_FOLDER_ICON = '<span class="md-nav__icon md-icon"></span>'


@dataclass(frozen=True, slots=True)
class Level:
    """One list: the entries around the one that is open or current, if any is."""

    before: str
    item: StructureItem | None
    after: str
    index: Page | None = None
    """The page that an open folder's title leads to."""


class Sidebar:
    def __init__(self, nav: Navigation, listings: Mapping[int, Listing], labels: Labels) -> None:
        self._nav, self._listings, self._labels = nav, listings, labels
        self._lists: dict[int, list[tuple[StructureItem, str]]] = {}
        self._places: dict[int, int] = {}

    def levels(self, page: Page | None, base_url: str) -> list[Level]:
        path: list[StructureItem] = [*reversed(list(page.ancestors)), page] if page else []
        root = base_url if base_url.endswith("/") else f"{base_url}/"
        sections: list[StructureItem | None] = [None, *path[:-1]]
        wanted: list[StructureItem | None] = [*path] or [None]
        levels = []
        for section, item in zip(sections, wanted, strict=True):
            levels.append(self._level(section, item, root))
            if levels[-1].item is None:
                break  # The page is a folder's index, or is not in the navigation.
        return levels

    def _level(self, section: StructureItem | None, item: StructureItem | None, root: str) -> Level:
        entries = self._entries(section)
        place = self._places.get(id(item), -1)
        if not 0 <= place < len(entries) or entries[place][0] is not item:
            place, item = -1, None
        shown = self._window(section, len(entries), place)
        before = "".join(entries[n][1] for n in shown if n < place)
        after = "".join(entries[n][1] for n in shown if n > place)
        if len(shown) < len(entries):
            after += self._more(section, len(entries), shown[-1])
        return Level(before.replace(_ROOT, root), item, after.replace(_ROOT, root), _index(item))

    def _entries(self, section: StructureItem | None) -> list[tuple[StructureItem, str]]:
        if id(section) not in self._lists:
            items = _children(section) if section else self._nav.items
            items = items[1:] if _index(section) else items
            self._lists[id(section)] = [(item, _entry(item)) for item in items]
            self._places |= {id(item): place for place, item in enumerate(items)}
        return self._lists[id(section)]

    def _window(self, section: StructureItem | None, count: int, place: int) -> Sequence[int]:
        """The entries nearest to the current one. At the top level, both ends stay in sight."""
        if count <= SHORT_FOLDER + (0 if section else _PINNED + 1):
            return range(count)
        start = max(0, min(place - SHORT_FOLDER // 2, count - SHORT_FOLDER))
        window = range(start, start + SHORT_FOLDER)
        return window if section else sorted({0, *window, *range(count - _PINNED, count)})

    def _more(self, section: StructureItem | None, count: int, last_shown: int) -> str:
        """A way to the rest: the folder's listing, or else the next entry."""
        if (listing := self._listings.get(id(section))) and listing.pages:
            address, count = (
                _ROOT + encode(listing.url),
                len(listing.children) + len(listing.articles),
            )
            label = self._labels.count("all_entries", count)
        else:
            address = _address(self._entries(section)[(last_shown + 1) % count][0])
            label = self._labels["more"]
        return _ENTRY.format(" knowledge-more", address, label)


def _children(item: StructureItem | None) -> list[StructureItem]:
    return getattr(item, "children", None) or []


def _index(section: StructureItem | None) -> Page | None:
    first = next(iter(_children(section)), None)
    return first if isinstance(first, Page) and first.is_index else None


def _entry(item: StructureItem) -> str:
    title = f'<span class="md-ellipsis">{item.title}</span>'
    if _children(item):
        return _ENTRY.format(_FOLDER_CLASSES, _address(item), title + _FOLDER_ICON)
    return _ENTRY.format("", _address(item), title)


def _address(item: StructureItem) -> str:
    if children := _children(item):
        return _address(children[0])
    url = escape(getattr(item, "url", ""))
    return url if is_external(url) or url.startswith("/") else _ROOT + url
