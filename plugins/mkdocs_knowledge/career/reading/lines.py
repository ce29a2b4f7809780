"""Flattens HTML, Markdown and text into blocks and lines, for parsing and for typesetting."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import pyromark
from selectolax.lexbor import LexborHTMLParser, LexborNode

from mkdocs_knowledge.text.cleaning import printable

_HEADING = re.compile(r"h[1-6]")
_BLOCKS = frozenset(
    "address article aside blockquote dd div dl dt footer header main p pre section table".split()
)
_UNSEEN = frozenset({"head", "script", "style", "template", "-comment"})
_SPACES = re.compile(r"[ \n\r\f]+")
_SAFE_LINK = re.compile(r"(?i)https?://|mailto:|tel:")

BULLET = re.compile(
    r"(?:[•●○◦▪■▸►‣·✓✔➢→\uf0a7\uf0b7\uf0d8\uf0fc]|[-–—*+](?=\s)|\d\d?[.)](?= \D))\s*"
)
_ATX_HEADING = re.compile(r"(#{1,6})\s+")
_RULE = re.compile(r"[-=_*~─ ]{3,}")
_MARKUP = re.compile(r"\*\*|(?<!\w)\*(?=\w)|(?<=\w)\*(?!\w)|\\(?=[^\w\s])")
_LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\([^()\s]*\)")
_GAP = re.compile(r"(?<!\s)[^\S\t]*+\t\s*+| {3,}")
_SPACE = re.compile(r"[^\S\t]+")
_INVISIBLE = re.compile("[\u200b\ufeff\ufffe]")
_SOFT_HYPHEN = "\u00ad"
_WRAPPED_FROM = 60
_OPEN_END = re.compile(r"(?:[,&/(-]|\b(?:and|or|with|in|of|the|as|und|oder|mit|von|der|wie))$")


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


class DocumentLine(NamedTuple):
    """One line of a document, with its formatting."""

    text: str
    """A tab parts what stood in two columns."""
    heading: int = 0
    """Its level, if it is marked as one."""
    bullet: bool = False
    bold: bool = False


def read_line(
    text: str, *, heading: int = 0, bullet: bool = False, bold: bool = False
) -> DocumentLine:
    """Return a normalized line. A typed bullet is removed and becomes its flag."""
    # In printed text, a soft hyphen is one that was shown.
    text = printable(text.replace(_SOFT_HYPHEN, "-"))
    text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text)).strip()
    if not heading and (typed := BULLET.match(text)):
        text, bullet = text[typed.end() :], True
    return DocumentLine(_SPACE.sub(" ", _GAP.sub("\t", text)), heading, bullet, bold)


def block_lines(blocks: Iterable[TextBlock]) -> list[DocumentLine]:
    return [line for block in blocks for line in _block_lines(block) if line.text]


def text_lines(text: str) -> list[DocumentLine]:
    """Return the lines of plain text or simple Markdown, with wrapped lines joined."""
    lines: list[DocumentLine] = []
    above = ""
    for typed in text.splitlines():
        line = _typed_line(typed.strip())
        if line.text and above.strip() and lines and _continues(lines[-1], above, line, typed):
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {line.text}")
        elif line.text:
            lines.append(line)
        above = typed if line.text else ""
    return lines


def ends_openly(text: str) -> bool:
    """Whether a text ends with a word or a sign that no sentence ends with."""
    return bool(_OPEN_END.search(text[-10:]))


def _block_lines(block: TextBlock) -> Iterator[DocumentLine]:
    heading = block.level if block.kind == "heading" else 0
    bold = {span.text.strip() for span in block.spans if span.bold}
    for number, text in enumerate(block.text.replace(_SOFT_HYPHEN, "").split("\n")):
        is_item = block.kind in ("bullet", "numbered") and not number
        yield read_line(text, heading=heading, bullet=is_item, bold=text.strip() in bold)


def _typed_line(text: str) -> DocumentLine:
    if _RULE.fullmatch(text):
        return DocumentLine("")
    marks = _ATX_HEADING.match(text)
    words = _MARKUP.sub("", _LINK.sub(r"\1", text[marks.end() :] if marks else text))
    is_bold = text.startswith("**") and text.rstrip(":").endswith("**")
    return read_line(words, heading=len(marks[1]) if marks else 0, bold=is_bold)


def _continues(before: DocumentLine, above: str, line: DocumentLine, typed: str) -> bool:
    if before.heading or line.heading or line.bullet or line.bold or "\t" in line.text:
        return False
    if before.bullet and typed[0].isspace():
        return True
    is_unfinished = ends_openly(before.text) or line.text[0].islower()
    return len(above) >= _WRAPPED_FROM and is_unfinished and not above.endswith((".", "  "))
