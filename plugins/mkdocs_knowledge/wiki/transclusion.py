"""Cuts a section or a block out of a document, to be shown inside another page."""

from collections.abc import Iterator
from urllib.parse import quote, unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mkdocs_knowledge.markup.document import Anchor, Document, Part
from mkdocs_knowledge.markup.headings import TYPED_AS_TITLE
from mkdocs_knowledge.markup.parts import to_marked_html, to_parts
from mkdocs_knowledge.markup.tree import HEADINGS

# An excerpt is cut once, and these are replaced for each page. A document holds neither.
_ID_PREFIX, _SOURCE_PAGE = "\x01", "\x02"


class Excerpts:
    """The parts of one document."""

    def __init__(self, document: Document) -> None:
        self._tree = LexborHTMLParser(f"<body>{to_marked_html(document.parts)}")
        self._by_id = {node.id: node for node in reversed(self._tree.css("[id]"))}
        self._cut: dict[Anchor, str] = {}

    def cut(self, anchor: Anchor, id_prefix: str, source_address: str) -> tuple[Part, ...]:
        """Return the section or block with this id, fit to stand on another page.

        The prefix makes its ids unique there. Links to what it leaves out lead to the source.
        """
        if anchor not in self._cut:
            part = LexborHTMLParser(f"<body>{self._part(anchor)}")
            self._add_footnotes(part)
            self._cut[anchor] = _detach(part)
        html = self._cut[anchor].replace(_ID_PREFIX, id_prefix)
        return to_parts(html.replace(_SOURCE_PAGE, source_address))

    def _part(self, anchor: Anchor) -> str:
        node = self._by_id.get(anchor)
        if not node:
            return (self._tree.body and self._tree.body.inner_html) or ""
        if node.tag in ("span", "a") and node.parent and not node.text():
            node = node.parent  # An empty anchor stands for what holds it.
        if node.tag in HEADINGS:
            return "".join(part.html or "" for part in _section(node))
        if node.tag == "li":
            return _as_list(node)
        return (node.inner_html if node.tag in ("td", "th") else node.html) or ""

    def _add_footnotes(self, part: LexborHTMLParser) -> None:
        present = {node.id for node in part.css("[id]")}
        links = part.css("a.footnote-ref")
        numbers = {link.attrs.sget("href")[1:]: link.text() for link in links}
        notes = [
            f'<li id="{name}" value="{number}">{self._by_id[name].inner_html}</li>'
            for name, number in numbers.items()
            if name in self._by_id and name not in present and number.isdigit() and '"' not in name
        ]
        if notes and part.body:
            section = part.create_node("div")
            section.attrs["class"] = "footnote"
            section.inner_html = f"<hr><ol>{''.join(notes)}</ol>"
            part.body.insert_child(section, move=True)


def _as_list(item: LexborNode) -> str:
    """An item keeps its number."""
    if not item.parent or item.parent.tag != "ol":
        return f"<ul>{item.html}</ul>"
    start = item.parent.attrs.sget("start")
    place = [sibling.mem_id for sibling in item.parent.iter()].index(item.mem_id)
    first = int(start) if start.isdecimal() and len(start) < 10 else 1
    return f'<ol start="{first + place}">{item.html}</ol>'


def _section(heading: LexborNode) -> Iterator[LexborNode]:
    """A heading and what follows it, up to the next one of its rank or to the footnotes."""
    rank = HEADINGS.index(heading.tag or "") + 1
    while rank == 1 and heading.parent and heading.parent.tag != "body":
        heading = heading.parent  # The title may be centred, with a logo.
    yield heading
    node = heading.next
    while node and node.tag not in HEADINGS[:rank]:
        if node.tag == "div" and node.attrs.get("class") == "footnote":
            break
        if node.tag == "h2" and TYPED_AS_TITLE in node.attrs:
            break
        yield node
        node = node.next


def _detach(part: LexborHTMLParser) -> str:
    """Make an excerpt safe to put on any page, any number of times."""
    for sign in part.css("a.headerlink"):
        sign.decompose()
    for title in part.css("h1"):
        title.decompose()
    ids = {node.id for node in part.css("[id]")}
    for link in part.css('a[href^="#"]'):
        name = unquote(link.attrs.sget("href")[1:])
        link.attrs["href"] = (
            f"#{_ID_PREFIX}{name}" if name in ids else f"{_SOURCE_PAGE}#{quote(name)}"
        )
    for attribute, selector in (("id", "[id]"), ("for", "[for]"), ("name", "a[name], input[name]")):
        for node in part.css(selector):
            node.attrs[attribute] = _ID_PREFIX + node.attrs.sget(attribute)
    return (part.body and part.body.inner_html) or ""
