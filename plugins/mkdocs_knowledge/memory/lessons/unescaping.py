"""From a field's Markdown to its text: the escapes are undone, and code stays as it is."""

import re
from collections.abc import Callable
from html import unescape
from typing import NamedTuple

from mkdocs_knowledge.markup.regions import RegionKind, regions

VERBATIM = "verbatim"
"""The language of a block that holds a whole field, and whose fences are no part of it."""

_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|<(https?://[^\s<>]++)>|&#\d{2,3};")
_OPENING = re.compile(r"(`{3,}+|~{3,}+) *+(\S*+).*+\n")


class Code(NamedTuple):
    language: str
    text: str
    is_closed: bool


def unescaped(markdown: str) -> str:
    if (code := as_code(markdown)) and code.language == VERBATIM:
        return code.text
    return in_prose(markdown, lambda prose: _ESCAPE.sub(_meant, prose))


def in_prose(markdown: str, change: Callable[[str], str]) -> str:
    """Change all that is not code."""
    parts, position = [], 0
    for kind, start, end in regions(markdown):
        if kind in (RegionKind.CODE, RegionKind.FENCE):
            parts += [change(markdown[position:start]), markdown[start:end]]
            position = end
    return "".join(parts) + change(markdown[position:])


def as_code(markdown: str) -> Code | None:
    """None unless all of it is one fenced block."""
    opening = _OPENING.match(markdown)
    if not opening or next(regions(markdown), None) != (RegionKind.FENCE, 0, len(markdown)):
        return None
    code, _, last = markdown[opening.end() :].rpartition("\n")
    is_closed = last.strip().startswith(opening[1])
    return Code(opening[2], code if is_closed else markdown[opening.end() :], is_closed)


def _meant(escape: re.Match[str]) -> str:
    return escape[1] or escape[2] or unescape(escape[0])
