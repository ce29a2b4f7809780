"""`^name` gives an id to the block that it ends, or to the one above it."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mkdocs_knowledge.markup.rules.tree import is_only_child, neighbour


def apply(tree: LexborHTMLParser) -> None:
    taken: set[str] = set()
    for mark in tree.css("span[data-block]"):
        name = mark.attrs.sget("data-block")
        block = _named_by(mark)
        if name in taken:
            mark.unwrap(delete_empty=True)
        elif block and block.is_element_node and block.tag != "body" and not block.id:
            block.attrs["id"] = name
            mark.unwrap(delete_empty=True)
        else:
            del mark.attrs["data-block"]
            mark.attrs["id"] = name
        taken.add(name)


def _named_by(mark: LexborNode) -> LexborNode | None:
    block = mark.parent
    if not block or block.tag != "p":
        return None if block and block.tag in ("h1", "h2", "h3", "h4", "h5", "h6") else block
    if is_only_child(mark):
        return neighbour(block, "prev")
    holder = block.parent
    ends_quote = holder and holder.tag == "blockquote" and not neighbour(block, "next")
    starts_item = holder and holder.tag == "li" and not neighbour(block, "prev")
    return holder if ends_quote or starts_item else block
