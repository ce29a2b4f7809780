"""A posting or a CV, in any format, as the lines that its author wrote."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mkdocs_knowledge.career.reading.blocks import TextBlock
from mkdocs_knowledge.text.cleaning import printable

BULLET = re.compile(
    r"(?:[•●○◦▪■▸►‣·✓✔➢→\uf0a7\uf0b7\uf0d8\uf0fc]|[-–—*+](?=\s)|\d\d?[.)](?= \D))\s*"
)
_ATX_HEADING = re.compile(r"(#{1,6})\s+")
_RULE = re.compile(r"[-=_*~─ ]{3,}")
_MARKUP = re.compile(r"\*\*|(?<!\w)\*(?=\w)|(?<=\w)\*(?!\w)|\\(?=[^\w\s])")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_GAP = re.compile(r"(?<!\s)[^\S\t]*+\t\s*+| {3,}")
_SPACE = re.compile(r"[^\S\t]+")
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff\ufffe]")
_WRAPPED_FROM = 60
_OPEN_END = re.compile(r"(?:[,&/(-]|\b(?:and|or|with|in|of|the|as|und|oder|mit|von|der|wie))$")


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
    text = _INVISIBLE.sub("", unicodedata.normalize("NFC", printable(text))).strip()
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
    for number, text in enumerate(block.text.split("\n")):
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
