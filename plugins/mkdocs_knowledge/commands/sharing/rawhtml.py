"""Removes the raw HTML from a note's Markdown that the site's sanitiser removes from its page."""

import re
from collections.abc import Iterator

from mkdocs_knowledge.markup.regions import RegionKind, regions
from mkdocs_knowledge.markup.sanitize import sanitise, show_unknown_tags
from mkdocs_knowledge.markup.spans import prose_only
from mkdocs_knowledge.text.edits import Edit, apply_edits

_TAG = re.compile(r"""(?<!\\)<([A-Za-z][\w-]*+)(?=[\s/>])(?:[^<>"']|"[^"]*+"|'[^']*+')*+>""")
_ATTRIBUTE = re.compile(r"""\s++([\w:.@-]++)\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'>]++)""")
_SCRIPT = re.compile(r"<(script|style)\b.*</\1>", re.DOTALL)
_SCRIPT_TAG = re.compile(r"</?(?:script|style)\b", re.IGNORECASE | re.ASCII)
_PARENTS = ("", "<table>", "<svg>")  # Outside these, a parser drops a cell and misreads a shape.


def without_unsafe_html(text: str) -> str:
    """Return Markdown without scripts, style sheets, and the attributes that no page gets."""
    if "<" not in text:
        return text
    lowered = _SCRIPT_TAG.sub(lambda tag: tag[0].lower(), text)  # `regions` knows only this case.
    return apply_edits(text, _edits(lowered))


def _edits(text: str) -> Iterator[Edit]:
    for kind, start, end in regions(text):
        if kind is RegionKind.CODE and _SCRIPT.fullmatch(text, start, end):
            yield Edit(start, end)
    prose = prose_only(text)
    for tag in _TAG.finditer(prose):
        if "=" in tag[0] and show_unknown_tags(tag[0]) == tag[0]:
            typed = text[tag.start() : tag.end()]
            kept = "".join(sanitise(parent + typed) for parent in _PARENTS).lower()
            attributes = _ATTRIBUTE.finditer(prose, *tag.span())
            yield from (Edit(*a.span()) for a in attributes if f' {a[1].lower()}="' not in kept)
