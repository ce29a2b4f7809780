"""Writes a board as Markdown, and finds it again in the note's HTML.

A board is a list of its texts and files, and then a code block with their places. Every output
treats the list as it does any note, so the block must hold no text and no name.
"""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar
from urllib.parse import quote

import msgspec
from selectolax.lexbor import LexborNode

from mkdocs_knowledge.markup.tree import NoteTree, neighbour

_Layout = TypeVar("_Layout")

COLOR = re.compile(r"#[0-9a-fA-F]{3,8}|[a-zA-Z]{3,20}")
_INDENT = re.compile(r"^[ \t]++", re.MULTILINE)


def numbered_list(items: Iterable[str]) -> str:
    return "\n\n".join(list_item(f"{number}. ", item) for number, item in enumerate(items, 1))


def list_item(marker: str, text: str) -> str:
    """Return an item that holds the whole text, whatever blocks that leaves open."""
    lines = _INDENT.sub(lambda indent: indent[0].expandtabs(4), text.strip()).splitlines()
    return marker + f"\n{' ' * len(marker)}".join(lines)


def embed(path: str, fragment: str = "") -> str:
    return f"![](/{quote(path)}{quote(fragment, safe='#')})"


def layout_block(language: str, layout: object) -> str:
    return f"```{language}\n{msgspec.json.encode(layout).decode()}\n```"


def layouts(
    note: NoteTree, language: str, kind: type[_Layout]
) -> Iterator[tuple[LexborNode, _Layout]]:
    """Yield each block with its layout. One that holds none stays code."""
    for code in note.html.css(f"pre > code.language-{language}"):
        try:
            layout = msgspec.json.decode(code.text(), type=kind)
        except msgspec.DecodeError:
            continue
        if code.parent:
            yield code.parent, layout


def list_before(node: LexborNode, tag: str, length: int) -> LexborNode | None:
    """Return the list that stands right above a node, if it has this many items."""
    found = neighbour(node, "prev")
    return found if found and found.tag == tag and len(list(found.iter())) == length else None
