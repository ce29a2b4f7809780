"""Removes the footnotes that nothing cites from a note's CommonMark."""

import re
from collections import defaultdict

from mkdocs_knowledge.markup.events import events
from mkdocs_knowledge.markup.links import WIKI_LINK
from mkdocs_knowledge.markup.regions import RegionKind, regions

_DEFINITION = re.compile(r"\[\^[^\[\]\n]++\]:")
_WIKI_LINK = re.compile(WIKI_LINK)


def drop_uncited_footnotes(text: str) -> str:
    """Return a text without the footnotes that only such footnotes cite, or nothing does."""
    if not _DEFINITION.search(text):
        return text
    definitions: list[tuple[str, int, int]] = []
    cited_by: defaultdict[str | None, list[str]] = defaultdict(list)
    within: list[str | None] = [None]
    for event, start, end in events(_without_false_citations(text)):
        match event:
            case {"Start": {"FootnoteDefinition": name}}:
                within.append(name.casefold())
                definitions.append((name.casefold(), start, end))
            case {"End": "FootnoteDefinition"}:
                within.pop()
            case {"FootnoteReference": name}:
                cited_by[within[-1]].append(name.casefold())
    cited = cited_by.pop(None, [])
    for name in cited:
        cited += cited_by.pop(name, [])
    data, kept, position, wanted = text.encode(), [], 0, set(cited)
    for name, start, end in definitions:
        if name not in wanted and start >= position:
            kept.append(data[position:start])
            position = start + len(_trimmed(data[start:end]))
    return b"".join([*kept, data[position:]]).decode()


def _trimmed(definition: bytes) -> bytes:
    """The parser's range takes in the blank lines that follow, and the next line's margin."""
    line_end = definition.find(b"\n", len(definition.rstrip(b"> \t\n")))
    return definition if line_end < 0 else definition[:line_end]


def _without_false_citations(text: str) -> str:
    """The parser knows neither math nor wiki-links. Every offset stays the same."""
    parts, position = [], 0
    for kind, start, end in regions(text):
        if kind is RegionKind.MATH:
            parts += [text[position:start], text[start:end].replace("^", "x")]
            position = end
    text = "".join(parts) + text[position:]
    return _WIKI_LINK.sub(lambda link: link[0].replace("^", "x"), text)
