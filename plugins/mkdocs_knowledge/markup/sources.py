"""Where a note's source spells out its references."""

import re
from collections.abc import Iterator
from html import unescape

from mkdocs_knowledge.markup.document import Reference, Role
from mkdocs_knowledge.markup.links import WIKI_LINK, is_external, read_address, read_wiki_link
from mkdocs_knowledge.markup.regions import Kind, regions

_DESTINATION = r"(?:<([^<>\n]*+)>|((?:[^\s()]++|\([^\s()]*+\)| (?![\"'(]))++))"
_REFERENCE = re.compile(
    rf"(!?{WIKI_LINK})|\](?:\(|:) *+{_DESTINATION}"
    r"""|\b(?:href|src|poster|data)=(?:"([^"]*+)"|'([^']*+)')"""
)
_ESCAPE = re.compile(r"\\([^\w\s])")


def typed_references(text: str) -> Iterator[tuple[int, Reference]]:
    """Each reference outside code, math and comments, with its offset."""
    for found in _REFERENCE.finditer(_prose_only(text)):
        typed = text[slice(*found.span(found.lastindex or 0))]
        if found[1]:
            yield found.start(), read_wiki_link(typed)
        elif not is_external(typed):
            yield found.start(), read_address(unescape(_ESCAPE.sub(r"\1", typed)), Role.LINK)


def _prose_only(text: str) -> str:
    """The text with filler for all else, so that every offset stays the same."""
    parts, position = [], 0
    for kind, start, end in regions(text):
        parts += [text[position:start], ("\n" if kind is Kind.FENCE else "_") * (end - start)]
        position = end
    return "".join(parts) + text[position:]
