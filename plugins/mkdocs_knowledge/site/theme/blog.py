"""Material's blog renders each post a second time for its excerpt, with none of our rules."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from mkdocs_knowledge import compat
from mkdocs_knowledge.site.mkdocs.files import url_of
from mkdocs_knowledge.wiki.urls import Url, href

_HEADING = '<h2 id="{0}"><a class="toclink" href="{1}">{2}</a></h2>'


def take_over_excerpt(post: Page, summarise: Callable[[str, Url], str]) -> None:
    """`summarise` gives the HTML for a part of the post's Markdown, as part of another page."""
    if excerpt := getattr(post, "excerpt", None):
        compat.replace_render(excerpt, partial(_render, excerpt, post, summarise))


def _render(
    excerpt: Any, post: Page, summarise: Callable[[str, Url], str], view: Page, separator: str
) -> None:
    start, _, excerpt.more = (post.markdown or "").partition(separator)
    anchor, title = escape(url_of(post.file).strip("/")), post.title or ""
    heading = _HEADING.format(anchor, href(url_of(view.file), url_of(post.file)), title)
    excerpt.markdown, excerpt.content = start, heading + summarise(start, url_of(view.file))
    excerpt.toc = get_toc([{"level": 2, "id": anchor, "name": title, "children": []}])
