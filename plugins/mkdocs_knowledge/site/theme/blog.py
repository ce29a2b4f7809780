"""Material's blog renders each post a second time for its excerpt, with none of our rules."""

import re
from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from mkdocs_knowledge import compat
from mkdocs_knowledge.site.mkdocs.files import url_of
from mkdocs_knowledge.wiki.urls import Url, href

_MORE = "<!-- more -->"
_DEFINITION = re.compile(r"^ {0,3}\[[^\]^][^\]]*\]:.*", re.MULTILINE)
_HEADING = '<h2 id="{0}"><a class="toclink" href="{1}">{2}</a></h2>'


def keeping_separator(post: Page, config: MkDocsConfig, strip: Callable[[str], str]) -> str:
    """Remove a page's comments with `strip`, but not the one that a blog ends its excerpts at."""
    settings = (getattr(plugin, "config", None) for plugin in config.plugins.values())
    separators = (getattr(each, "post_excerpt_separator", None) for each in settings)
    text = post.markdown or ""
    separator = next((each for each in separators if each and each in text), _MORE)
    return strip(text.replace(separator, _MORE)).replace(_MORE, separator)


def is_view(page: Page) -> bool:
    """Whether this is an archive or a category, which only repeats the posts."""
    return hasattr(page, "posts")


def take_over_excerpt(post: Page, summarise: Callable[[str, Url], str]) -> None:
    """`summarise` gives the HTML for a part of the post's Markdown, as part of another page."""
    if excerpt := getattr(post, "excerpt", None):
        compat.replace_method(excerpt, "render", partial(_render, excerpt, post, summarise))


def _render(
    excerpt: Any, post: Page, summarise: Callable[[str, Url], str], view: Page, separator: str
) -> None:
    start, _, excerpt.more = (post.markdown or "").partition(separator)
    anchor, title = escape(url_of(post.file).strip("/")), post.title or ""
    heading = _HEADING.format(anchor, href(url_of(view.file), url_of(post.file)), title)
    excerpt.markdown, excerpt.content = (
        start,
        heading
        + summarise("\n\n".join([start, *_DEFINITION.findall(excerpt.more)]), url_of(view.file)),
    )
    excerpt.toc = get_toc([{"level": 2, "id": anchor, "name": title, "children": []}])
