"""The ids of headings."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from markdown.extensions.toc import slugify_unicode

Slugify: TypeAlias = Callable[[str, str], str]


@lru_cache(maxsize=4096)  # Notes that are made from a template share their headings.
def slug(text: str, slugify: Slugify, separator: str = "-") -> str:
    """MkDocs' own id, with non-Latin letters kept where that would be left with nothing."""
    usual = slugify(text, separator)
    return usual if usual.strip(separator) else slugify_unicode(text, separator) or usual
