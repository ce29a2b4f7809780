"""The tree that transformers change, and the edits that several of them make."""

import json
from dataclasses import dataclass, field
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mkdocs_knowledge.extensions import require_renderer
from mkdocs_knowledge.markup.document import PLACEHOLDER

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


@dataclass
class NoteTree:
    """One note, as a transformer gets it."""

    html: LexborHTMLParser
    markdown: str
    """Its text, without comments."""
    standalone_sections: set[str] = field(default_factory=set)
    """The anchors or titles of the headings whose sections the search finds on their own."""
    sorts_by_date: bool = False
    """Whether listings put it before the other notes, the newest first."""
    anchors: dict[str, str] = field(default_factory=dict)
    """The ids that its slots will have, by the names that links may call them."""
    setting: Any = None
    """What the running transformer's `configure` returned."""

    def slot(self, kind: str, data: object = None) -> LexborNode:
        """Return a node for the renderer `slot.KIND` to fill. `data` is any JSON value."""
        require_renderer(kind)
        return element(self.html, "span", data_slot=PLACEHOLDER + json.dumps([kind, data]))


def element(tree: LexborHTMLParser, tag: str, **attributes: str | None) -> LexborNode:
    node = tree.create_node(tag)
    for name, value in attributes.items():
        node.attrs[name.strip("_").replace("_", "-")] = value
    return node


def rename(tree: LexborHTMLParser, node: LexborNode, tag: str) -> LexborNode:
    """Replace a node with one that has another tag, and the same attributes and children."""
    renamed = tree.create_node(tag)
    for name, value in node.attributes.items():
        renamed.attrs[name] = value
    node.insert_before(renamed, move=True)
    move_children(node, renamed)
    node.decompose()
    return renamed


def move_children(source: LexborNode, destination: LexborNode) -> None:
    for child in list(source.iter(include_text=True)):
        destination.insert_child(child, move=True)


def add_class(node: LexborNode, name: str) -> None:
    if name not in (classes := node.attrs.sget("class").split()):
        node.attrs["class"] = " ".join([*classes, name])


def is_only_child(node: LexborNode) -> bool:
    """Whether nothing but white space stands beside a node."""
    return not neighbour(node, "prev") and not neighbour(node, "next")


def neighbour(node: LexborNode, side: str) -> LexborNode | None:
    """The `prev` or `next` sibling that is more than white space."""
    sibling: LexborNode | None = getattr(node, side)
    while sibling and sibling.is_empty_text_node:
        sibling = getattr(sibling, side)
    return sibling
