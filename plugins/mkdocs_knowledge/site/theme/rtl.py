"""Turns a note round whose script runs against that of the site."""

import re
import unicodedata

from mkdocs_knowledge.wiki.articles import Article

# Material's rules look for the direction above the article, not on it.
_CONTENT = '<div class="md-content"'
_LETTER = re.compile(r"[^\W\d_]")


def with_direction(html: str, article: Article) -> str:
    """A right-to-left note gets its lists, tables and callouts mirrored, in any site."""
    opening = article.document.summary or article.title
    if opening.isascii():
        return html
    classes = [unicodedata.bidirectional(letter) for letter in _LETTER.findall(opening, 0, 40)]
    right_to_left = len(classes) > 2 * classes.count("L")
    return html.replace(_CONTENT, f'{_CONTENT} dir="rtl"', 1) if right_to_left else html
