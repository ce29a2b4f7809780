"""A PDF has only lines. Their places and sizes tell its paragraphs and headings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from ctypes import c_double
from itertools import pairwise
from math import hypot
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from mkdocs_knowledge.ingest.sources import escaping

_HEADING_RATIO = 1.15
_LONGEST_HEADING = 150
_PARAGRAPH_GAP = 1.25
"""Times the usual distance between lines."""
_SHORTEST_WRAPPED = 30
_BROKEN_WORD = re.compile(r"[\x02\ufffe](.?)")
_LINE = re.compile(r"\S[^\r\n]*")
_BULLET = re.compile(r"[•●○◦▪■\uf0a7\uf0b7][\s\u200b]*")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


class Line(NamedTuple):
    text: str
    size: float
    first_baseline: float
    last_baseline: float
    """Differs from the first where PDFium has joined two lines at a hyphen."""
    left: float
    right: float


Page = str | list[Line]
"""Markdown from OCR, or the lines of the text layer."""


def read_lines(page: pdfium.PdfPage) -> list[Line]:
    layer = page.get_textpage()
    text = layer.get_text_range(errors="replace")
    lines, position, units = [], 0, 0
    for found in _LINE.finditer(text):
        words = found[0].rstrip()
        start = units + _units(text[position : found.start()])
        position, units = found.start() + len(words), start + _units(words)
        lines.append(_line(layer, words, start, units - 1))
    return lines


def to_markdown(pages: Sequence[Page]) -> tuple[str, str]:
    """The text, and the heading that opens it if that is its only one of the largest size."""
    layers = [page for page in pages if isinstance(page, list)]
    sizes: Counter[float] = Counter()
    for line in (line for lines in layers for line in lines):
        sizes[line.size] += len(line.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    larger = sorted((size for size in sizes if size > usual * _HEADING_RATIO), reverse=True)
    spacing = _usual_spacing(layers, usual)
    parts, largest = [], []
    for page in pages:
        for block in [page] if isinstance(page, str) else _blocks(page, spacing):
            if isinstance(block, str):
                parts.append(block)
            elif heading := _heading(block, larger):
                level = min(larger.index(block[0].size) + 2, 4)
                largest += [(len(parts), heading)] * (level == 2)
                parts.append(f"{'#' * level} {escaping.phrase(heading)}")
            else:
                parts.append(_paragraph(block))
    title = largest[0][1] if len(largest) == 1 and largest[0][0] == 0 else ""
    return escaping.blocks(*parts[bool(title and parts[1:]) :]), title


def _units(text: str) -> int:
    """PDFium counts in UTF-16."""
    return len(text.encode("utf-16-le")) // 2


def _line(layer: pdfium.PdfTextPage, text: str, start: int, end: int) -> Line:
    first, last = (raw.FPDFText_GetCharIndexFromTextIndex(layer, each) for each in (start, end))
    (left, top), (right, bottom) = _origin(layer, first), _origin(layer, last)
    # The middle one of three, so that an initial or a footnote's mark does not count.
    size = sorted(_size(layer, each) for each in (first, min(first + 2, last), last))[1]
    text = _BROKEN_WORD.sub(lambda found: "-" * (not found[1].islower()) + found[1], text)
    return Line(text.translate(_LIGATURES), size, top, bottom, left, right)


def _origin(layer: pdfium.PdfTextPage, index: int) -> tuple[float, float]:
    across, up = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(layer, index, across, up)
    return across.value, up.value


def _size(layer: pdfium.PdfTextPage, index: int) -> float:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer, index, matrix)
    return float(round(raw.FPDFText_GetFontSize(layer, index) * hypot(matrix.c, matrix.d), 1)) or 1


def _usual_spacing(layers: Sequence[list[Line]], size: float) -> float:
    """As a multiple of the size. Beyond double spacing, each line is a paragraph."""
    pairs = (pair for lines in layers for pair in pairwise(lines) if pair[1].size == size)
    steps = Counter(round(_step(*pair), 1) for pair in pairs)
    return next((step for step, _ in steps.most_common() if 0.9 < step < 2.5), 1.2)


def _step(above: Line, below: Line) -> float:
    return (above.last_baseline - below.first_baseline) / below.size


def _blocks(lines: list[Line], spacing: float) -> Iterator[list[Line]]:
    block: list[Line] = []
    for line in lines:
        if block and not _continues(block[-1], line, spacing):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _continues(above: Line, line: Line, spacing: float) -> bool:
    is_near = -1 < _step(above, line) < spacing * _PARAGRAPH_GAP
    return is_near and max(above.size, line.size) < min(above.size, line.size) * _HEADING_RATIO


def _heading(block: list[Line], sizes: list[float]) -> str:
    text = " ".join(line.text for line in block)
    return text if block[0].size in sizes and len(text) <= _LONGEST_HEADING else ""


def _paragraph(block: list[Line]) -> str:
    """A line that had room for the next word was ended on purpose, as in an address or a table."""
    margin = max(line.right for line in block)
    parts = [_escaped(block[0].text)]
    for above, line in pairwise(block):
        next_word = (len(line.text.split()[0]) + 2) * line.size * 0.6
        is_full = above.right + next_word > margin and len(above.text) >= _SHORTEST_WRAPPED
        is_wrapped = is_full and (line.text[0].islower() or not above.text[-1].isdigit())
        parts += ["\n" if is_wrapped else escaping.HARD_BREAK, _escaped(line.text)]
    return "".join(parts)


def _escaped(text: str) -> str:
    bullet = _BULLET.match(text)
    words = text[bullet.end() :] if bullet else text
    return "- " * bool(bullet) + escaping.at_line_start(escaping.inline(escaping.one_line(words)))
