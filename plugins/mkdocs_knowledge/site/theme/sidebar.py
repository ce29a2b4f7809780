"""A sidebar, in Material's markup, whose cost does not grow with the vault.

It opens only the folders above the page, and shows a window of each. An entry's HTML is the
same on every page but for the way to the site's root, so it is made once.
"""

from collections.abc import Mapping, Sequence
from html import escape, unescape

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme

from mkdocs_knowledge.markup.links import is_external
from mkdocs_knowledge.text.i18n import Labels
from mkdocs_knowledge.wiki.listings import SHORT_FOLDER, Listing
from mkdocs_knowledge.wiki.urls import encode

_PINNED = 4
"""Recent changes, categories, tags and the graph stay in sight at the end of the top level."""
_ROOT = "\x01"

_LIST = '<ul class="md-nav__list" data-md-scrollfix>'
_ICON = '<span class="md-nav__icon md-icon"></span>'
_TITLE = '<span class="md-ellipsis">{}</span>'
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
_MATERIAL_NAV_FEATURES = {
    "navigation.expand",
    "navigation.sections",
    "navigation.tabs",
    "toc.integrate",
}


class _Level:
    """The entries of the top level or of one section."""

    def __init__(self, items: Sequence[StructureItem], more: str, *, top: bool) -> None:
        self.items, self.more, self._top = items, more, top
        self.places = {id(item): place for place, item in enumerate(items)}
        self._html = [""] * len(items)

    def window(self, place: int) -> Sequence[int]:
        count = len(self.items)
        if count <= SHORT_FOLDER + (_PINNED + 1 if self._top else 0):
            return range(count)
        start = max(0, min(place - SHORT_FOLDER // 2, count - SHORT_FOLDER))
        window = range(start, start + SHORT_FOLDER)
        return sorted({0, *window, *range(count - _PINNED, count)}) if self._top else window

    def html(self, places: Sequence[int]) -> str:
        return "".join([self._html[place] or self._make(place) for place in places])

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
            place = self._level(section).places.get(id(item), -1)
            before, after = self._neighbours(section, place)
            starts.append(_LIST + before)
            ends.append(f"{after}</ul></nav></li>" if section else f"{after}</ul>")
            if item is None or place < 0:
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
            self._levels[id(section)] = _Level(
                items[1:] if _index(section) else items, self._all_entries(section), top=not section
            )
        return self._levels[id(section)]

    def _neighbours(self, section: StructureItem | None, place: int) -> tuple[str, str]:
        """The entries before and after a place. Those around a folder serve all its pages."""
        if found := self._around.get((id(section), place)):
            return found
        level = self._level(section)
        shown = level.window(place)
        split = shown.index(place) if place >= 0 else -1
        before, after = level.html(shown[: max(split, 0)]), level.html(shown[split + 1 :])
        if len(shown) < len(level.items):
            after += level.more or _more(
                level.items[(shown[-1] + 1) % len(level.items)], self._labels
            )
        if place < 0 or level.items[place].is_section:
            self._around[id(section), place] = before, after
        return before, after

    def _opening(self, section: StructureItem, level: int, page: Page | None) -> str:
        key = id(section), _index(section) is page
        if key not in self._openings:
            self._openings[key] = _open(section, level, page)
        return self._openings[key]

    def _all_entries(self, section: StructureItem | None) -> str:
        """The link to a folder's listing, if it has one."""
        if not ((listing := self._listings.get(id(section))) and listing.pages):
            return ""
        label = self._labels.count("all_entries", len(listing.children) + len(listing.articles))
        return _ENTRY.format(" knowledge-more", _ROOT + self._prefix + encode(listing.url), label)


def _more(following: StructureItem, labels: Labels) -> str:
    return _ENTRY.format(" knowledge-more", _address(following), labels["more"])


def _entry(item: StructureItem) -> str:
    title = _TITLE.format(item.title)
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
        title=_TITLE.format(section.title),
        name=escape(unescape(section.title or "")),
    )


def _current(page: StructureItem, contents: str) -> str:
    title = _TITLE.format(page.title)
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
    is_styled = is_arranged or not _MATERIAL_NAV_FEATURES.isdisjoint(theme.get("features") or ())
    return not is_styled or len(nav.pages) > _MATERIAL_NAV_LIMIT
