"""A PDF page's text layer as lines, each split where a gap is wider than a space can be."""

import re
from collections.abc import Iterator
from ctypes import c_double
from math import hypot
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

# PDFium joins a word that was broken at a line's end, and marks where the hyphen was.
HYPHEN = "\ufffe"
_WORD = re.compile(rf"[^\s{HYPHEN}]+{HYPHEN}?")
_MARKER = re.compile(r"[^\w\s]|\(?\w{1,2}[.)]|\d+(?:\.\d+)+\.?")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# These are multiples of the font's size.
_TOUCHING, _COLUMN_GAP, _RAISED_BY, _SAME_LINE = 0.1, 1.0, 0.2, 0.6


class Span(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float


class Line(NamedTuple):
    cells: list[Span]
    baseline: float
    size: float

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


def read_lines(page: pdfium.PdfPage) -> list[Line]:
    rows: list[list[Span]] = []
    for word in _words(page.get_textpage()):
        if rows and _is_beside(rows[-1][-1], word):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [_line(row) for row in rows]


def _words(layer: pdfium.PdfTextPage) -> Iterator[Span]:
    """Character by character, because the library's indices into its own text can be off."""
    codes = (raw.FPDFText_GetUnicode(layer.raw, each) for each in range(layer.count_chars()))
    text = "".join(
        chr(code) if 2 < code <= 0x10FFFF else HYPHEN if code == 2 else " " for code in codes
    )
    for word in _WORD.finditer(text):
        start, end = word.span()
        middle, baseline = end, _baseline(layer, start)
        # A footnote's mark must not become another digit of the number before it.
        while (
            middle > start
            and text[middle - 1].isdigit()
            and _baseline(layer, middle - 1) != baseline
        ):
            middle -= 1
        yield _span(layer, text, start, middle)
        if middle < end:
            yield _span(layer, text, middle, end)


def _span(layer: pdfium.PdfTextPage, text: str, start: int, end: int) -> Span:
    first, last, matrix = raw.FS_RECTF(), raw.FS_RECTF(), raw.FS_MATRIX()
    raw.FPDFText_GetLooseCharBox(layer.raw, start, first)
    raw.FPDFText_GetLooseCharBox(layer.raw, end - 1, last)
    raw.FPDFText_GetMatrix(layer.raw, start, matrix)
    size = round(raw.FPDFText_GetFontSize(layer.raw, start) * hypot(matrix.c, matrix.d), 1)
    whole = text[start:end].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Span(whole, first.left, last.right, _baseline(layer, start), abs(size) or 1)


def _baseline(layer: pdfium.PdfTextPage, index: int) -> float:
    across, up = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(layer.raw, index, across, up)
    return round(up.value, 1)


def _is_beside(before: Span, word: Span) -> bool:
    """A small line may start close under a large one, but then it starts further left."""
    size = (min if word.left < before.left else max)(before.size, word.size)
    return abs(before.baseline - word.baseline) < size * _SAME_LINE


def _line(words: list[Span]) -> Line:
    main = max(words, key=lambda word: len(word.text))
    groups = [[words[0]]]
    for word in words[1:]:
        before = groups[-1][-1]
        is_list = before is words[0] and _MARKER.fullmatch(before.text)
        if word.left - before.right > main.size * _COLUMN_GAP and not is_list:
            groups.append([])
        groups[-1].append(word)
    return Line([_cell(group, main) for group in groups], main.baseline, main.size)


def _cell(words: list[Span], main: Span) -> Span:
    parts = []
    for before, word in zip([words[0], *words], words, strict=False):
        is_raised = word.size < main.size and word.baseline - main.baseline > main.size * _RAISED_BY
        touches = (
            word.baseline != before.baseline and word.left - before.right < main.size * _TOUCHING
        )
        parts += ["" if touches else " ", word.text.translate(_RAISED if is_raised else _LIGATURES)]
    return main._replace(text="".join(parts).strip(), left=words[0].left, right=words[-1].right)
