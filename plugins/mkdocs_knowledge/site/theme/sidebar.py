"""A sidebar, in Material's markup, whose cost does not grow with the vault.

It opens only the folders above the page, and shows a window of each. An entry's HTML is the
same on every page but for the way to the site's root, so it is made once.
"""

from collections.abc import Mapping, Sequence
from html import escape, unescape
from itertools import pairwise, takewhile

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Link, Navigation
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme

from mkdocs_knowledge.markup.links import is_external
from mkdocs_knowledge.text.i18n import Labels
from mkdocs_knowledge.wiki.listings import PAGE_SIZE, SHORT_FOLDER, Listing
from mkdocs_knowledge.wiki.urls import encode

_ROOT = "\x01"

_LIST = '<ul class="md-nav__list" data-md-scrollfix>'
_ICON = '<span class="md-nav__icon md-icon"></span>'
_ENTRY = '<li class="md-nav__item{}"><a href="{}" class="md-nav__link">{}</a></li>\n'
_OPEN_FOLDER = (
    '<li class="md-nav__item md-nav__item--active md-nav__item--nested">'
    '<input class="md-nav__toggle md-toggle" type="checkbox" id="{id}" aria-label="{name}" checked>'
    '<div class="md-nav__link md-nav__container">'
    '<a href="{address}" class="md-nav__link{active}">{title}</a>'
    f'<label class="md-nav__link" for="{{id}}">{_ICON}</label></div>'
    '<nav class="md-nav" data-md-level="{level}" aria-label="{name}">'
    f'<label class="md-nav__title" for="{{id}}">{_ICON}{{name}}</label>\n'
)
_CURRENT = '<a href="{}" class="md-nav__link md-nav__link--active" aria-current="page">{}</a>'
# On a phone, the current entry opens the page's table of contents.
_CONTENTS_TOGGLE = (
    '<input class="md-nav__toggle md-toggle" type="checkbox" id="__toc">'
    f'<label class="md-nav__link md-nav__link--active" for="__toc">{{}}{_ICON}</label>'
)
_MATERIAL_NAV_LIMIT = 300
_MOST_TABS, _FOLDER_TABS = 24, 12
_MATERIAL_NAV_FEATURES = {
    "navigation.expand",
    "navigation.sections",
    "navigation.tabs",
    "toc.integrate",
}


class _Level:
    """The entries of the top level or of one section."""

    def __init__(self, items: Sequence[StructureItem], *, top: bool) -> None:
        self.items = items
        self.places = {id(item): place for place, item in enumerate(items)}
        self._html = [""] * len(items)
        # The home page, and the overviews at the end of the top level, stay in sight.
        overviews = takewhile(lambda place: _is_listing(items[place]), range(len(items))[::-1])
        self._pinned = {0, *overviews} if top else set()

    def window(self, place: int) -> Sequence[int]:
        count = len(self.items)
        if count <= SHORT_FOLDER + len(self._pinned):
            return range(count)
        start = max(0, min(place - SHORT_FOLDER // 2, count - SHORT_FOLDER))
        return sorted({*self._pinned, *range(start, start + SHORT_FOLDER)})

    def html(self, place: int) -> str:
        return self._html[place] or self._make(place)

    def _make(self, place: int) -> str:
        self._html[place] = _entry(self.items[place])
        return self._html[place]


class Sidebar:
    def __init__(
        self, nav: Navigation, listings: Mapping[int, Listing], labels: Labels, prefix: str
    ) -> None:
        self._prefix = prefix
        self._nav, self._listings, self._labels = nav, listings, labels
        self._levels: dict[int, _Level] = {}
        self._openings: dict[tuple[int, bool], str] = {}
        self._around: dict[tuple[int, int], tuple[str, str]] = {}

    def render(self, page: Page | None, base_url: str, contents: str) -> str:
        """`contents` is the page's table of contents."""
        starts, ends = [], []
        section: StructureItem | None = None
        for level, item in enumerate(
            [*reversed(list(page.ancestors)), page] if page else [None], 1
        ):
            places = self._level(section).places
            # The section of all tags or categories opens in the place of its overview.
            place = places.get(id(item), places.get(id(_index(item)), -1))
            before, after = self._neighbours(section, place)
            starts.append(_LIST + before)
            ends.append(f"{after}</ul></nav></li>" if section else f"{after}</ul>")
            if item is None or (place < 0 and id(item) not in self._listings):
                break  # The page is a folder's index, or is not in the navigation.
            starts.append(
                self._opening(item, level, page) if item.is_section else _current(item, contents)
            )
            section = item
        html = "".join([*starts, *reversed(ends)])
        return html.replace(_ROOT, base_url if base_url.endswith("/") else f"{base_url}/")

    def _level(self, section: StructureItem | None) -> _Level:
        if id(section) not in self._levels:
            items = _children(section) if section else self._nav.items
            entries = items[1:] if _index(section) else items
            self._levels[id(section)] = _Level(entries, top=not section)
        return self._levels[id(section)]

    def _neighbours(self, section: StructureItem | None, place: int) -> tuple[str, str]:
        """The entries before and after a place. Those around a folder serve all its pages."""
        if found := self._around.get((id(section), place)):
            return found
        level = self._level(section)
        parts, split = [], 0
        for last, shown in pairwise([-1, *level.window(place), len(level.items)]):
            if hidden := range(last + 1, shown):
                parts.append(self._gap(section, hidden, hidden[-1 if shown <= place else 0]))
            if shown == place:
                split = len(parts)
            elif shown < len(level.items):
                parts.append(level.html(shown))
        before, after = "".join(parts[:split]), "".join(parts[split:])
        if place < 0 or level.items[place].is_section:
            self._around[id(section), place] = before, after
        return before, after

    def _opening(self, section: StructureItem, level: int, page: Page | None) -> str:
        key = id(section), _index(section) is page
        if key not in self._openings:
            self._openings[key] = _open(section, level, page)
        return self._openings[key]

    def _gap(self, section: StructureItem | None, hidden: range, nearest: int) -> str:
        """Return a link that counts hidden entries. It leads to the nearest, or to its listing."""
        address = _address(self._level(section).items[nearest])
        if (listing := self._listings.get(id(section))) and listing.pages:
            number = max(0, nearest - (not section)) // PAGE_SIZE  # Listings omit the home page.
            address = _ROOT + self._prefix + encode(listing.pages[: number + 1][-1])
        return _ENTRY.format(" knowledge-more", address, self._labels.count("more", len(hidden)))

    def tabs(self) -> list[StructureItem]:
        """Return the top entries or, of too many, the first folders and the overviews."""
        home, *rest = self._nav.items
        if len(self._nav.items) <= _MOST_TABS:
            return self._nav.items
        tabs = [home, *[item for item in rest if item.is_section][:_FOLDER_TABS]]
        if (root := self._listings[id(None)]).pages:
            label = self._labels.count("all_entries", len(root.children) + len(root.articles))
            tabs.append(Link(label, self._prefix + encode(root.url) or "."))
        return [*tabs, *filter(_is_listing, rest)]


def _is_listing(item: StructureItem) -> bool:
    return isinstance(item, Page) and item.file.src_uri.endswith(".listing.md")


def _entry(item: StructureItem) -> str:
    title = item.title or ""
    if item.is_section:
        return _ENTRY.format(
            " md-nav__item--pruned md-nav__item--nested", _address(item), title + _ICON
        )
    return _ENTRY.format("", _address(item), title)


def _open(section: StructureItem, level: int, page: Page | None) -> str:
    return _OPEN_FOLDER.format(
        id=f"__nav_{level}",
        level=level,
        address=_address(section),
        active=" md-nav__link--active" if page and _index(section) is page else "",
        title=section.title,
        name=escape(unescape(section.title or "")),
    )


def _current(page: StructureItem, contents: str) -> str:
    title = page.title
    link = _CURRENT.format(_address(page), title)
    if "<li" in contents:
        link = _CONTENTS_TOGGLE.format(title) + link + contents
    return f'<li class="md-nav__item md-nav__item--active">{link}</li>\n'


def _children(item: StructureItem | None) -> list[StructureItem]:
    return getattr(item, "children", None) or []


def _index(section: StructureItem | None) -> StructureItem | None:
    children = _children(section)
    return children[0] if children and getattr(children[0], "is_index", False) else None


def _address(item: StructureItem) -> str:
    if children := _children(item):
        return _address(children[0])
    url = escape(getattr(item, "url", ""))
    return url if is_external(url) or url.startswith("/") else _ROOT + url


def needs_sidebar(nav: Navigation, theme: Theme, *, is_arranged: bool, is_obsidian: bool) -> bool:
    """Whether ours replaces Material's, which grows with the site."""
    if not is_obsidian:
        return not is_arranged and len(nav.pages) > _MATERIAL_NAV_LIMIT
    features = theme.get("features") or ()
    if not is_arranged and len(nav.items) > _MOST_TABS and "navigation.tabs" in features:
        return True  # Material's leaves the top level to the tabs, which cannot hold it all.
    is_styled = is_arranged or not _MATERIAL_NAV_FEATURES.isdisjoint(features)
    return not is_styled or len(nav.pages) > _MATERIAL_NAV_LIMIT
