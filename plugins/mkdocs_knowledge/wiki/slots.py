"""Fills an article's slots: addresses for links and media, and content for embeds."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from posixpath import dirname, join, normpath
from urllib.parse import quote, unquote, urlsplit

from mkdocs_knowledge import limits
from mkdocs_knowledge.extensions import reader_of, slot_renderers
from mkdocs_knowledge.markup.document import (
    Anchor,
    EmbedSlot,
    LinkSlot,
    MediaSlot,
    Part,
    Reference,
    Role,
)
from mkdocs_knowledge.markup.links import (
    AUDIO,
    IMAGES,
    USELESS_WITHOUT_FILE,
    VIDEO,
    default_label,
    size_attributes,
)
from mkdocs_knowledge.paths import is_markdown, name_of, suffix
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.project.options import Flavor
from mkdocs_knowledge.wiki.articles import Article, PublishedFile
from mkdocs_knowledge.wiki.listings import Listing
from mkdocs_knowledge.wiki.resolver import Target
from mkdocs_knowledge.wiki.transclusion import Excerpts
from mkdocs_knowledge.wiki.urls import Url, file_of, href
from mkdocs_knowledge.wiki.wiki import Wiki

_FILE_ATTRIBUTE = re.compile(r' (?:src|srcset|href)="')
_MISSING = '<span class="knowledge-missing">{}</span>'
_HEIGHT = re.compile(r"\bheight=(\d{1,4})")


def address(wiki: Wiki, page: Url, target: Target, reference: Reference | None = None) -> str:
    """How a page refers to a target, ready for an attribute."""
    fragment = reference.fragment if reference else ""
    is_as_typed = bool(reference and reference.address)
    if isinstance(target, Article) and not is_as_typed:
        fragment = wiki.anchor(target, fragment) or ""
    elif isinstance(target, Listing):
        fragment = ""
    query = f"?{escape(reference.query)}" if reference and reference.query else ""
    if not fragment:
        return href(page, target.url) + query
    names_file = is_as_typed and reference and reference.target
    path = "" if target.url == page and not names_file else href(page, target.url)
    return f"{path}{query}#{escape(quote(fragment, safe=':/=&'))}"


def stands(reference: Reference, page: Url, target: Url) -> bool:
    """Whether the address that MkDocs has left needs no change to lead to a target."""
    if reference.address.startswith("/"):
        return not is_markdown(reference.target) or reference.is_url
    return bool(reference.address) and file_reached(reference.address, page) == file_of(target)


def file_reached(address: str, page: Url) -> str:
    """Return the file that a browser asks for when it follows a relative address."""
    path = unquote(urlsplit(address).path)
    reached = normpath(join(dirname(page), path)) if path else page
    is_folder = path.endswith(("/", ".")) or (path and not suffix(path))
    return file_of(Url(f"{reached}/".removeprefix("./") if is_folder else reached))


class Linker:
    """Renders articles. It keeps the latest documents that it took embeds from."""

    def __init__(self, wiki: Wiki, *, keeps_dead_links: bool = False) -> None:
        """With `keeps_dead_links`, as in MkDocs, `mark_dead_links` must follow."""
        self.wiki, self.keeps_dead_links = wiki, keeps_dead_links
        # A parsed tree is large, whatever the size of its document.
        self.excerpts = lru_cache(maxsize=32)(lambda article: Excerpts(article.document))

    def render(self, article: Article, url: Url | None = None) -> tuple[str, list[Problem]]:
        """Return an article's HTML, and the problems that came to light in its slots.

        With a `url`, it is a part of the page there, and need not be one of the wiki's.
        """
        page = PageFiller(self, article, article.url if url is None else url)
        html = page.fill(article.document.parts)
        if page.exceeded:
            cause = f"the note's embeds {page.exceeded}, so the rest are shown as links"
            page.problems.append(
                Problem(article.path, article.note.first_line, cause, "Embed less")
            )
        return html, page.problems


class PageFiller:
    """What a slot renderer is given: the wiki, the page, and the note that holds the slot."""

    def __init__(self, linker: Linker, article: Article, url: Url) -> None:
        self.wiki, self.url = linker.wiki, url
        self.article = article
        """The note that holds the slot. Within an embed, that is the embedded one."""
        self.problems: list[Problem] = []
        """A renderer adds to these. Builds and `check` report them."""
        self.exceeded: str | None = None
        self._linker, self._renderers = linker, slot_renderers()
        self._open: list[tuple[Article, Anchor]] = [(article, Anchor(""))]
        self.embeds = self._characters = 0

    def fill(self, parts: Iterable[Part]) -> str:
        renderers = self._renderers
        return "".join([p if isinstance(p, str) else renderers[p.kind](p, self) for p in parts])

    def show(self, snippet: Article) -> str:
        """Return the HTML of what `wiki.prose.parse` gave."""
        outer, self.article = self.article, snippet
        content = self.fill(snippet.document.parts)
        self.article = outer
        return content

    @property
    def embedder(self) -> Article | None:
        """The note that embeds `article` here, if one does."""
        return self._open[-2][0] if len(self._open) > 1 else None

    @property
    def anchor(self) -> Anchor:
        """The part of `article` that its embed names."""
        return self._open[-1][1]

    def href(self, target: Target) -> str:
        """Return the address by which this page reaches a note or file, ready for an attribute."""
        return address(self.wiki, self.url, target)

    def resolve(self, number: int) -> tuple[Target, Reference, str] | None:
        """Return where one of the article's references leads, with it and with its address."""
        if not (target := self.wiki.targets[self.article].get(number)):
            return None
        reference = self.article.document.references[number]
        if self.url == self.article.url and stands(reference, self.url, target.url):
            return target, reference, escape(reference.address)
        return target, reference, address(self.wiki, self.url, target, reference)

    def address_of(self, number: int) -> str | None:
        """Return a reference's address. As in MkDocs, one that leads to no known file may stay."""
        if found := self.resolve(number):
            return found[2]
        references = self.article.document.references
        if number >= len(references) or not self.wiki.keeps(
            references[number],
            self.article,
            of_notes=self._linker.keeps_dead_links and len(self._open) == 1,
        ):
            return None
        kept = references[number].address
        way = "" if self.url == self.article.url else dirname(href(self.url, self.article.url))
        return escape(join(way, kept))

    def is_plain_text(self, number: int) -> bool:
        """Whether a missing link may be none at all, such as the name of a TOML table."""
        reference = self.article.document.references[number]
        is_bare = reference.role is Role.LINK and reference.label == reference.target
        return reference.wiki and is_bare

    def transclude(self, target: Article, fragment: str) -> str | None:
        """Return a part of another note. None for a missing part, in a cycle, and past a limit."""
        anchor = self.wiki.anchor(target, fragment)
        if anchor is None or (target, anchor) in self._open or target.note.properties.encrypted:
            return None
        if limit := self._limit_reached():
            self.exceeded = limit
            return None
        self.embeds += 1
        excerpts = self._linker.excerpts(target)
        part = Anchor("") if (reader := reader_of(target.path)) and reader.has_views else anchor
        parts = excerpts.cut(part, f"embed:{self.embeds}:", href(self.url, target.url))
        self._characters += sum(len(part) for part in parts if isinstance(part, str))
        self._open.append((target, anchor))
        outer, self.article = self.article, target
        content = self.fill(parts)
        self.article = outer
        self._open.pop()
        return content

    def _limit_reached(self) -> str | None:
        if len(self._open) > limits.EMBED_DEPTH:
            return f"are nested more than {limits.EMBED_DEPTH} deep"
        if self.embeds >= limits.EMBEDS_PER_PAGE:
            return f"number more than {limits.EMBEDS_PER_PAGE:,}"
        if self._characters > limits.EMBEDDED_CHARACTERS:
            return f"hold more than {limits.EMBEDDED_CHARACTERS:,} characters"
        return None


def render_link(slot: LinkSlot, page: PageFiller) -> str:
    label = page.fill(slot.label)
    if link := page.address_of(slot.reference):
        return f'<a{slot.before} href="{link}"{slot.after}>{label}</a>'
    if page.article.flavor is Flavor.MKDOCS and page.is_plain_text(slot.reference):
        label = f"[[{label}]]"
    return _MISSING.format(label)


def mark_dead_links(html: str, article: Article, wiki: Wiki) -> str:
    """Show each link to a note that does not exist just like one to a private note."""
    references = article.document.references
    missing = (references[number] for number, found in wiki.targets[article].items() if not found)
    for address in {each.address for each in missing if each.address and is_markdown(each.target)}:
        link = rf'<a [^>]*?href="{re.escape(escape(address))}"[^>]*>(.*?)</a>'
        html = re.sub(link, _MISSING.format(r"\1"), html, flags=re.DOTALL)
    return html


def render_media(slot: MediaSlot, page: PageFiller) -> str:
    """An attribute that names a missing file is left out, as is an element that needs it."""
    kept = ""
    for attribute in slot.attributes:
        found = {piece: page.address_of(piece) for piece in attribute if isinstance(piece, int)}
        addresses: dict[object, str] = {number: each for number, each in found.items() if each}
        if len(addresses) == len(found):
            kept += "".join(addresses.get(piece, str(piece)) for piece in attribute)
    is_useless = slot.element in USELESS_WITHOUT_FILE and not _FILE_ATTRIBUTE.search(kept)
    return "" if is_useless else f"<{slot.element}{kept}>"


def render_embed(slot: EmbedSlot, page: PageFiller) -> str:
    if not (found := page.resolve(slot.reference)):
        return ""
    target, reference, link = found
    if isinstance(target, PublishedFile):
        return _player(reference, target.path, link)
    content = page.transclude(target, reference.fragment) if isinstance(target, Article) else None
    if content is not None:
        origin = f'<a class="knowledge-embed__source" href="{link}">{escape(target.title)}</a>'
        is_sized = reference.width.isdecimal() and 'class="knowledge-drawing"' in content
        style = f' style="max-width:{reference.width}px"' if is_sized else ""
        return f'<div class="knowledge-embed"{style}>{origin}{content}</div>'
    label = reference.label or default_label(reference.target, reference.fragment)
    return f'<a href="{link}">{escape(label)}</a>'


def _player(reference: Reference, path: str, address: str) -> str:
    """Return the element that shows an attachment. `address` is ready for an attribute."""
    kind, size = suffix(path), size_attributes(reference)
    label = escape(reference.label or name_of(path))
    if kind in IMAGES or kind in ("tif", "tiff", "jfif", "jxl"):
        return f'<img src="{address}" alt="{escape(reference.label)}"{size}>'
    if kind in AUDIO:
        return f'<audio src="{address}" title="{label}" controls preload="metadata"></audio>'
    if kind in VIDEO:
        return f'<video src="{address}" title="{label}" controls preload="metadata"{size}></video>'
    link = f'<a href="{address}">{label}</a>'
    if kind != "pdf":
        return link
    if not size and (height := _HEIGHT.search(reference.fragment)):
        size = f' height="{height[1]}"'
    # Phones show no PDF in a frame, so the link stays.
    frame = f'<iframe src="{address}" title="{label}" loading="lazy"{size}></iframe>'
    return f'<span class="knowledge-pdf">{frame}{link}</span>'
