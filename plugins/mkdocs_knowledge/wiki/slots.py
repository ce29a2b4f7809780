"""Fills in an article's placeholders: addresses for links and media, content for embeds."""

import re
from functools import lru_cache, partial
from html import escape
from urllib.parse import quote

from mkdocs_knowledge import limits
from mkdocs_knowledge.markup.document import PLACEHOLDER, Anchor, Reference
from mkdocs_knowledge.markup.links import (
    AUDIO,
    IMAGES,
    USELESS_WITHOUT_FILE,
    VIDEO,
    default_label,
    size_attributes,
)
from mkdocs_knowledge.paths import name_of, suffix
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.wiki.articles import PLACEHOLDERS, Article, Attachment
from mkdocs_knowledge.wiki.resolver import Target
from mkdocs_knowledge.wiki.transclusion import ID_PREFIX, SOURCE_PAGE, Excerpts
from mkdocs_knowledge.wiki.urls import Url, href
from mkdocs_knowledge.wiki.wiki import Wiki

_NUMBER = rf"{PLACEHOLDER}(\d{{1,9}})"
_SLOT = re.compile(
    rf'<(?:(a [^>]*?href="){_NUMBER}("[^>]*>)(.*?)</a>'
    rf'|span data-embed="{_NUMBER}"></span>'
    rf"|[a-z]++ [^>]*{PLACEHOLDER}\d[^>]*+>)",
    re.DOTALL,
)
_SLOT_ATTRIBUTE = re.compile(rf' [\w-]+="[^"]*{PLACEHOLDER}\d[^"]*"')

_HEIGHT = re.compile(r"\bheight=(\d{1,4})")


def address(wiki: Wiki, page: Url, target: Target, reference: Reference | None = None) -> str:
    """How a page refers to a target, ready for an attribute."""
    fragment = reference.fragment if reference else ""
    if isinstance(target, Article):
        fragment = wiki.anchor(target, fragment) or ""
    elif not isinstance(target, Attachment):
        fragment = ""
    query = f"?{escape(reference.query)}" if reference and reference.query else ""
    if not fragment:
        return href(page, target.url) + query
    path = "" if target.url == page else href(page, target.url)
    return f"{path}{query}#{escape(quote(fragment, safe=':/=&'))}"


class Linker:
    """Renders articles. It keeps the latest documents that it took embeds from."""

    def __init__(self, wiki: Wiki) -> None:
        self.wiki = wiki
        # A parsed tree is large, whatever the size of its document.
        self.excerpts = lru_cache(maxsize=32)(Excerpts)

    def render(self, article: Article) -> tuple[str, Problem | None]:
        """The article's HTML, and the limit on embeds that it ran into, if any."""
        page = _Page(self, article, article.url)
        html = page.fill(article, article.document.html)
        if not page.exceeded:
            return html, None
        cause = f"the note's embeds {page.exceeded}, so the rest are shown as links"
        return html, Problem(article.path, article.note.first_line, cause, "Embed less")

    def render_elsewhere(self, article: Article, url: Url) -> str:
        """An article, which need not be one of the wiki's, as a part of the page at a URL."""
        return _Page(self, article, url).fill(article, article.document.html)


class _Page:
    def __init__(self, linker: Linker, article: Article, url: Url) -> None:
        self.exceeded: str | None = None
        self._linker, self._wiki, self._url = linker, linker.wiki, url
        self._open: list[tuple[Article, Anchor]] = [(article, Anchor(""))]
        self._embeds = self._characters = 0

    def fill(self, source: Article, html: str) -> str:
        return _SLOT.sub(partial(self._slot, source), html) if PLACEHOLDER in html else html

    def _slot(self, source: Article, slot: re.Match[str]) -> str:
        opening, link_number, attributes, label, embed_number = slot.groups()
        if embed_number:
            return self._embed(source, int(embed_number))
        if not link_number:
            return self._media(source, slot[0])
        label = self.fill(source, label)
        if (found := self._address(source, int(link_number))) is None:
            return f'<span class="knowledge-missing">{label}</span>'
        return f"<{opening}{found}{attributes}{label}</a>"

    def _address(self, source: Article, number: int) -> str | None:
        if not (target := self._wiki.targets[source].get(number)):
            return None
        return address(self._wiki, self._url, target, source.document.references[number])

    def _media(self, source: Article, tag: str) -> str:
        def attribute(found: re.Match[str]) -> str:
            addresses = [self._address(source, int(n)) for n in PLACEHOLDERS.findall(found[0])]
            if None in addresses:
                return ""
            return PLACEHOLDERS.sub(lambda _: addresses.pop(0) or "", found[0])

        filled = _SLOT_ATTRIBUTE.sub(attribute, tag)
        has_file = re.search(r' (?:src|srcset|href)="', filled)
        return filled if has_file or tag[1:].partition(" ")[0] not in USELESS_WITHOUT_FILE else ""

    def _embed(self, source: Article, number: int) -> str:
        target, found = self._wiki.targets[source].get(number), self._address(source, number)
        if not target or found is None:
            return ""
        reference = source.document.references[number]
        if isinstance(target, Attachment):
            return media_html(reference, target.path, found)
        if (
            isinstance(target, Article)
            and (content := self._content(target, reference)) is not None
        ):
            origin = f'<a class="knowledge-embed__source" href="{found}">{escape(target.title)}</a>'
            return f'<div class="knowledge-embed">{origin}{content}</div>'
        label = reference.label or default_label(reference.target, reference.fragment)
        return f'<a href="{found}">{escape(label)}</a>'

    def _content(self, target: Article, reference: Reference) -> str | None:
        """None where a link has to do: for a missing part, in a cycle, and past a limit."""
        anchor = self._wiki.anchor(target, reference.fragment)
        if anchor is None or (target, anchor) in self._open:
            return None
        if limit := self._limit_reached():
            self.exceeded = limit
            return None
        excerpt = self._linker.excerpts(target.document.html)[anchor]
        self._embeds += 1
        self._characters += len(excerpt)
        excerpt = excerpt.replace(ID_PREFIX, f"embed:{self._embeds}:")
        excerpt = excerpt.replace(SOURCE_PAGE, href(self._url, target.url))
        self._open.append((target, anchor))
        content = self.fill(target, excerpt)
        self._open.pop()
        return content

    def _limit_reached(self) -> str | None:
        if len(self._open) > limits.EMBED_DEPTH:
            return f"are nested more than {limits.EMBED_DEPTH} deep"
        if self._embeds >= limits.EMBEDS_PER_PAGE:
            return f"number more than {limits.EMBEDS_PER_PAGE:,}"
        if self._characters > limits.EMBEDDED_CHARACTERS:
            return f"hold more than {limits.EMBEDDED_CHARACTERS:,} characters"
        return None


def media_html(reference: Reference, path: str, address: str) -> str:
    """`address` is ready for an attribute."""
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
