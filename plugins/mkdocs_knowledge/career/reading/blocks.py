"""Flattens HTML into headings, paragraphs and list items, for parsing and for typesetting."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import pyromark
from selectolax.lexbor import LexborHTMLParser, LexborNode

_HEADING = re.compile(r"h[1-6]")
_BLOCKS = frozenset(
    "address article aside blockquote dd div dl dt footer header main p pre section table".split()
)
_UNSEEN = frozenset({"head", "script", "style", "template", "-comment"})
_SPACES = re.compile(r"[ \n\r\f]+")
_SAFE_LINK = re.compile(r"(?i)https?://|mailto:|tel:")


class TextRun(NamedTuple):
    """A run of text in one style."""

    text: str
    """A line break is a newline, and a tab parts two cells."""
    bold: bool = False
    italic: bool = False
    link: str = ""


@dataclass
class TextBlock:
    """A heading, a paragraph, a list item or a rule."""

    kind: Literal["heading", "paragraph", "bullet", "numbered", "rule"] = "paragraph"
    level: int = 0
    """The level of a heading, or the depth of a list. Both count from 1."""
    spans: list[TextRun] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


def markdown_blocks(markdown: str) -> list[TextBlock]:
    return html_blocks(pyromark.html(markdown, options=pyromark.Options.ENABLE_TABLES))


def html_blocks(html: str) -> list[TextBlock]:
    walk = _BlockCollector()
    if body := LexborHTMLParser(html).body:
        walk.children(body, TextRun(""), depth=0)
    return [_trimmed(block) for block in walk.blocks if block.text.strip() or block.kind == "rule"]


class _BlockCollector:
    def __init__(self) -> None:
        self.blocks = [TextBlock()]

    def children(self, parent: LexborNode, style: TextRun, depth: int) -> None:
        for node in parent.iter(include_text=True):
            if node.tag == "-text":
                self._add(style, _SPACES.sub(" ", node.text_content or ""))
            elif node.tag == "br":
                self._add(style, "\n")
            elif node.tag == "tr":
                self._row(node, style, depth)
            elif node.tag not in _UNSEEN:
                self._element(node, style, depth)

    def _element(self, node: LexborNode, style: TextRun, depth: int) -> None:
        block = _opened_by(node, depth)
        # The first paragraph of a list item is the item.
        if block and (block.kind != "paragraph" or self.blocks[-1].text.strip()):
            self.blocks.append(block)
        self.children(node, _styled(node, style), depth + (node.tag in ("ul", "ol")))
        if block:
            self.blocks.append(TextBlock())

    def _row(self, row: LexborNode, style: TextRun, depth: int) -> None:
        """Add a table's row. One-line cells are joined with tabs, and others become blocks."""
        self.blocks.append(TextBlock())
        for cell in row.iter():
            inner = _BlockCollector()
            inner.children(cell, style._replace(bold=style.bold or cell.tag == "th"), depth)
            filled = [block for block in inner.blocks if block.text.strip()]
            if filled and filled[0].kind == "paragraph":
                self._add(style, "\t")
                self.blocks[-1].spans += filled.pop(0).spans
            if filled:
                self.blocks += [*filled, TextBlock()]
        self.blocks.append(TextBlock())

    def _add(self, style: TextRun, text: str) -> None:
        self.blocks[-1].spans.append(style._replace(text=text))


def _opened_by(node: LexborNode, depth: int) -> TextBlock | None:
    tag = node.tag or ""
    if _HEADING.fullmatch(tag):
        return TextBlock("heading", int(tag[1]))
    if tag == "li":
        is_numbered = node.parent is not None and node.parent.tag == "ol"
        return TextBlock("numbered" if is_numbered else "bullet", max(depth, 1))
    if tag == "hr":
        return TextBlock("rule")
    return TextBlock() if tag in _BLOCKS else None


def _styled(node: LexborNode, style: TextRun) -> TextRun:
    address = (node.attributes.get("href") or "") if node.tag == "a" else ""
    return TextRun(
        "",
        style.bold or node.tag in ("b", "strong"),
        style.italic or node.tag in ("i", "em"),
        address if _SAFE_LINK.match(address) else style.link,
    )


def _trimmed(block: TextBlock) -> TextBlock:
    spans = list(_without_leading_space(block.spans))
    while spans and not spans[-1].text.strip():
        spans.pop()
    if spans:
        spans[-1] = spans[-1]._replace(text=spans[-1].text.rstrip())
    return replace(block, spans=spans)


def _without_leading_space(spans: list[TextRun]) -> Iterator[TextRun]:
    strip: str | None = None
    for span in spans:
        if text := span.text.lstrip(strip):
            yield span._replace(text=text)
            strip = " " if text[-1].isspace() else ""
