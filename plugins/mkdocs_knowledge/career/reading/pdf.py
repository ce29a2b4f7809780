"""Reads a PDF as lines, and rejoins those that were only wrapped at the margin."""

import re
from collections.abc import Iterator
from contextlib import closing

from mkdocs_knowledge.career.reading.lines import BULLET, DocumentLine, ends_openly, read_line
from mkdocs_knowledge.convert.pdf import open_pdf
from mkdocs_knowledge.convert.pdf_layout import (
    HYPHEN,
    PdfLine,
    font_sizes,
    hyphen_before,
    is_full,
    read_lines,
)

_HEADING_RATIO = 1.12  # Lower than for other documents: a CV may set 12 points over 10.5.
# These are multiples of the font's size.
_LINE_STEP, _HANGING_INDENT = 1.75, 2.5
_INDENT = 20  # Points.
_NARROWEST_PAGE = 0.8
"""The share of a page's width up to which its text may run, at least."""
_LABEL = re.compile(r"[A-Z]\w+(?: \w+)?: ")
_PAGE_NUMBER = re.compile(
    r"(?i)(?:.*[\t·|])? ?(?:page |seite )?\d{1,2}(?: ?(?:/|of|von) ?\d{1,2})?"
)


def printed_lines(content: bytes) -> list[DocumentLine]:
    """Return the lines as their author wrote them, without page numbers."""
    with closing(open_pdf(content)) as pdf:
        pages = [_without_footer(read_lines(page)) for page in pdf]
        width = pdf[0].get_width() if pages else 0
    _, larger = font_sizes((line for page in pages for line in page), _HEADING_RATIO)
    lines = (
        read_line(text, heading=larger.index(size) + 1 if size in larger else 0)
        for page in pages
        for text, size in _joined(page, width)
    )
    return [line for line in lines if line.text]


def _without_footer(page: list[PdfLine]) -> list[PdfLine]:
    lowest = min(page, key=lambda line: line.baseline, default=None)
    return [line for line in page if line is not lowest or not _PAGE_NUMBER.fullmatch(_text(line))]


def _joined(page: list[PdfLine], width: float) -> Iterator[tuple[str, float]]:
    margins = _margins(page, width)
    text = ""
    for line, below in zip(page, [*page[1:], None], strict=False):
        text += _text(line)
        if below and text.endswith(HYPHEN):
            text = text[:-1] + hyphen_before(below)
        elif below and _wraps(line, below, margins[round(line.cells[-1].left)]):
            text += " "
        else:
            yield text, line.size
            text = ""


def _margins(page: list[PdfLine], width: float) -> dict[int, float]:
    """Return each column's right edge, by its left one.

    A column holds every line that crosses it.
    """
    cells = [line.cells[-1] for line in page]
    margins = {
        left: max((c.right for c in cells if c.left - _INDENT <= left <= c.right + 1), default=left)
        for left in {round(cell.left) for cell in cells}
    }
    # On a page of short lines, even the longest had room.
    longest = max(margins.values(), default=0)
    least = width * _NARROWEST_PAGE
    return {left: max(end, least) if end == longest else end for left, end in margins.items()}


def _wraps(line: PdfLine, below: PdfLine, margin: float) -> bool:
    """Whether the line below continues this one."""
    last, size = line.cells[-1], line.size
    is_under = 0 < line.baseline - below.baseline < size * _LINE_STEP and below.size == size
    is_aligned = -1 < below.cells[0].left - last.left < size * _HANGING_INDENT
    is_own = len(below.cells) > 1 or BULLET.match(below.text) or _LABEL.match(below.text)
    if is_own or not (is_under and is_aligned):
        return False
    is_wrapped = is_full(last.text, last.right, below, margin)
    is_hanging = bool(BULLET.match(last.text)) and below.cells[0].left > last.left + 1
    return is_hanging or ends_openly(last.text) or (is_wrapped and not last.text.endswith("."))


def _text(line: PdfLine) -> str:
    return "\t".join(cell.text for cell in line.cells)
