"""The edits to an HTML tree that several rules make."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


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
