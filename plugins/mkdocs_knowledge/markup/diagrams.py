"""Finds the nodes of Mermaid diagrams that have the class `internal-link`, and so name notes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_knowledge.markup.regions import RegionKind, regions

CLASS = "internal-link"

_ID = r"(?<!\w)\w++"
_LABEL = r"""[\[({]++(?:"(?P<quoted>[^"\n]*+)"|(?P<bare>[^"\[\](){}\n]*+))[\])}]++"""
_NODE = re.compile(rf"(?P<id>{_ID})(?:{_LABEL})?(?P<is_link>:::{CLASS})?")
_STATEMENT = re.compile(rf"\bclass ++(\w++(?: *+, *+\w++)*+) ++{CLASS}")
_DIAGRAM = re.compile(r"[`~]++ *+(?i:mermaid)\b")


class DiagramLink(NamedTuple):
    name: str
    spans: list[tuple[int, int]]
    """Where the name is typed: in the node's label or, without one, wherever its id is."""
    is_id: bool


def links_in_diagram(source: str, offset: int = 0) -> Iterator[DiagramLink]:
    nodes: dict[str, list[re.Match[str]]] = {}
    for node in _NODE.finditer(source):
        nodes.setdefault(node["id"], []).append(node)
    named = {name.strip() for names in _STATEMENT.findall(source) for name in names.split(",")}
    for name, uses in nodes.items():
        if name in named or any(use["is_link"] for use in uses):
            labels = [(use, key) for use in uses for key in ("quoted", "bare") if use[key]]
            places = labels or [(use, "id") for use in uses]
            spans = [(use.start(key) + offset, use.end(key) + offset) for use, key in places]
            use, key = places[-1]
            yield DiagramLink(use[key].strip(), spans, is_id=not labels)


def diagram_links(text: str) -> Iterator[DiagramLink]:
    """Yield the links of all the diagrams in a note's Markdown."""
    for kind, start, end in regions(text) if CLASS in text else ():
        if kind is RegionKind.FENCE and _DIAGRAM.match(text, start):
            yield from links_in_diagram(text[start:end], start)
