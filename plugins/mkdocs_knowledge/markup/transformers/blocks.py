"""`^name` gives an id to the block that it ends, or to the one above it."""

import re

from selectolax.lexbor import LexborNode

from mkdocs_knowledge.extensions import Transformer
from mkdocs_knowledge.markup.tree import HEADINGS, NoteTree, is_only_child, neighbour


def _transform(note: NoteTree) -> None:
    tree = note.html
    taken: set[str] = set()
    for mark in tree.css("span[data-block]"):
        name = mark.attrs.sget("data-block")
        block = _named_by(mark)
        if name in taken:
            mark.unwrap(delete_empty=True)
        elif block and _is_free(block):
            block.attrs["id"] = name
            mark.unwrap(delete_empty=True)
        else:
            del mark.attrs["data-block"]
            mark.attrs["id"] = name
            if block and block.tag in HEADINGS and mark.parent and mark.parent.tag == "p":
                block.insert_child(mark, move=True)
        taken.add(name)


def _is_free(block: LexborNode) -> bool:
    """A heading needs its id for its own anchor."""
    return block.is_element_node and not block.id and block.tag not in ("body", *HEADINGS)


def _named_by(mark: LexborNode) -> LexborNode | None:
    block = mark.parent
    if not block or block.tag != "p":
        return block
    if is_only_child(mark):
        return neighbour(block, "prev")
    holder = block.parent
    ends_quote = holder and holder.tag == "blockquote" and not neighbour(block, "next")
    starts_item = holder and holder.tag == "li" and not neighbour(block, "prev")
    return holder if ends_quote or starts_item else block


transformer = Transformer(_transform, re.compile("data-block="), order=110)
