"""Reads a PDF's text layer as lines, and infers paragraphs, headings and tables from them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from ctypes import c_double, create_string_buffer
from functools import cached_property
from itertools import groupby, pairwise
from math import hypot
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from mkdocs_knowledge.text import escaping

# PDFium joins a word that was broken at a line's end, and marks where the hyphen was.
HYPHEN = "\ufffe"
_WORD = re.compile(rf"[^\s{HYPHEN}]+{HYPHEN}?")
_MARKER = re.compile(r"[^\w\s]|\(?\w{1,2}[.)]|\d+(?:\.\d+)+\.?")
_BOLD = re.compile(rb"(?i)bold|black|-medi\b|bx\d")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# These are multiples of the font's size.
_TOUCHING, _COLUMN_GAP, _RAISED_BY, _SAME_LINE = 0.1, 1.0, 0.2, 0.6


class PdfSpan(NamedTuple):
    """A word or a cell, with its position in points."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False


class PdfLine(NamedTuple):
    """A line, split into cells wherever a gap is wider than a space can be."""

    cells: list[PdfSpan]
    baseline: float
    size: float

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


def read_lines(page: pdfium.PdfPage) -> list[PdfLine]:
    """Return the lines of a page's text layer, in the file's own order."""
    rows: list[list[PdfSpan]] = []
    for word in _words(page.get_textpage()):
        if rows and _is_beside(rows[-1][-1], word):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [_line(row) for row in rows]


def _words(layer: pdfium.PdfTextPage) -> Iterator[PdfSpan]:
    """Yield the words, read by character because the library's indices into its text can be off."""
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


def _span(layer: pdfium.PdfTextPage, text: str, start: int, end: int) -> PdfSpan:
    first, last, matrix = raw.FS_RECTF(), raw.FS_RECTF(), raw.FS_MATRIX()
    raw.FPDFText_GetLooseCharBox(layer.raw, start, first)
    raw.FPDFText_GetLooseCharBox(layer.raw, end - 1, last)
    raw.FPDFText_GetMatrix(layer.raw, start, matrix)
    size = round(raw.FPDFText_GetFontSize(layer.raw, start) * hypot(matrix.c, matrix.d), 1)
    whole = text[start:end].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    font = create_string_buffer(100)
    raw.FPDFText_GetFontInfo(layer.raw, start, font, len(font), None)
    is_bold = bool(_BOLD.search(font.value))
    return PdfSpan(whole, first.left, last.right, _baseline(layer, start), abs(size) or 1, is_bold)


def _baseline(layer: pdfium.PdfTextPage, index: int) -> float:
    across, up = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(layer.raw, index, across, up)
    return round(up.value, 1)


def _is_beside(before: PdfSpan, word: PdfSpan) -> bool:
    """Whether a word is on the same line.

    A small line close under a large one starts further left.
    """
    size = (min if word.left < before.left else max)(before.size, word.size)
    return abs(before.baseline - word.baseline) < size * _SAME_LINE


def _line(words: list[PdfSpan]) -> PdfLine:
    main = max(words, key=lambda word: len(word.text))
    groups = [[words[0]]]
    for word in words[1:]:
        before = groups[-1][-1]
        is_list = before is words[0] and _MARKER.fullmatch(before.text)
        if word.left - before.right > main.size * _COLUMN_GAP and not is_list:
            groups.append([])
        groups[-1].append(word)
    return PdfLine([_cell(group, main) for group in groups], main.baseline, main.size)


def _cell(words: list[PdfSpan], main: PdfSpan) -> PdfSpan:
    parts = []
    for before, word in zip([words[0], *words], words, strict=False):
        is_raised = word.size < main.size and word.baseline - main.baseline > main.size * _RAISED_BY
        touches = (
            word.baseline != before.baseline and word.left - before.right < main.size * _TOUCHING
        )
        parts += ["" if touches else " ", word.text.translate(_RAISED if is_raised else _LIGATURES)]
    text, is_bold = "".join(parts).strip(), all(word.is_bold for word in words)
    return PdfSpan(text, words[0].left, words[-1].right, main.baseline, main.size, is_bold)


_HEADING_RATIO = 1.15
_LONGEST_HEADING = 150
_PARAGRAPH_GAP = 1.25
"""Times the usual distance between lines."""
_LETTER_WIDTH = 0.6
"""A generous guess, as a multiple of the font's size."""
_SHORTEST_WRAPPED = 30
_SMALLEST_TABLE, _WIDEST_TABLE = 6, 50
"""In cells, and in columns."""
_NUMBERED = re.compile(r"\d\d?(?:\.\d+)*\.? ")
_BULLET = re.compile(r"[•●○◦▪■\uf0a7\uf0b7][\s\u200b]*")

PageText = str | list[PdfLine]
"""Markdown from OCR, or the lines of the text layer."""


class PdfLayout:
    """The structure of a document's pages."""

    def __init__(self, pages: Sequence[PageText]) -> None:
        self._pages = pages
        self._lines = [line for page in pages if isinstance(page, list) for line in page]
        usual, self._headings = font_sizes(self._lines)
        self._usual = usual
        self._is_all_bold = sum(ln.cells[0].is_bold for ln in self._lines) * 2 > len(self._lines)
        steps = Counter(round(_step(*p), 1) for p in pairwise(self._lines) if p[1].size == usual)
        # Beyond double spacing, each line is a paragraph.
        self._spacing = next((step for step, _ in steps.most_common() if 0.9 < step < 2.5), 1.2)

    def markdown(self) -> str:
        return escaping.blocks(*(block for page in self._pages for block in self._blocks(page)))

    @cached_property
    def title(self) -> str:
        """The first page's largest heading, if it is not numbered and no other is as large."""
        page = self._pages[0] if self._pages and isinstance(self._pages[0], list) else []
        # A stamp that runs up the margin is read as lines of one word.
        blocks = [b for n, b in enumerate(self._paragraphs(page)) if not n or " " in b[0].text]
        top = max(blocks, key=lambda block: block[0].size, default=None)
        if not top or top[0].size not in self._headings or _NUMBERED.match(top[0].text):
            return ""
        peers = (b for b in blocks if b is not top and b[0].size == top[0].size)
        return "" if any(peers) else self._heading(top)

    def _blocks(self, page: PageText) -> Iterator[str]:
        if isinstance(page, str):
            yield page
            return
        runs = (list(run) for _, run in groupby(page, key=lambda line: len(line.cells) > 1))
        for is_table, group in groupby(runs, key=_is_table):
            lines = [line for run in group for line in run]
            yield from [_table(lines)] if is_table else map(self._block, self._paragraphs(lines))

    def _paragraphs(self, lines: list[PdfLine]) -> Iterator[list[PdfLine]]:
        block: list[PdfLine] = []
        for line in lines:
            is_heading = len(block) == 1 and self._is_bold(block[0]) and not line.cells[0].is_bold
            if block and (is_heading or not self._continues(block[-1], line)):
                yield block
                block = []
            block.append(line)
        if block:
            yield block

    def _continues(self, above: PdfLine, line: PdfLine) -> bool:
        is_near = 0 < _step(above, line) < self._spacing * _PARAGRAPH_GAP
        is_alike = max(above.size, line.size) < min(above.size, line.size) * _HEADING_RATIO
        return (is_near and is_alike) or above.text.endswith(HYPHEN)

    def _heading(self, block: list[PdfLine]) -> str:
        text = escaping.one_line(" ".join(line.text for line in block).replace(f"{HYPHEN} ", ""))
        is_bold = len(block) == 1 and self._is_bold(block[0])
        is_prominent = is_bold or block[0].size in self._headings
        return text if is_prominent and len(text) <= _LONGEST_HEADING else ""

    def _is_bold(self, line: PdfLine) -> bool:
        """Whether a line stands out as a heading of the text's own size would."""
        is_bold = len(line.cells) == 1 and line.cells[0].is_bold and line.size >= self._usual
        return is_bold and not self._is_all_bold and line.text[-1] not in f".,;{HYPHEN}"

    def _block(self, block: list[PdfLine]) -> str:
        if heading := self._heading(block):
            larger = sum(size > block[0].size for size in self._headings)
            level = 1 if heading == self.title else min(max(larger + (not self.title), 1) + 1, 4)
            return f"{'#' * level} {escaping.phrase(heading)}"
        margin = max(line.cells[-1].right for line in block)
        parts = [_apart(block[0])]
        for above, line in pairwise(block):
            parts += [_joint(above, line, margin), _apart(line)]
        lines = "".join(parts).replace(f"{HYPHEN}-", "-").split("\n")
        return escaping.HARD_BREAK.join(map(_escaped, lines))


def font_sizes(
    lines: Iterable[PdfLine], heading_ratio: float = _HEADING_RATIO
) -> tuple[float, list[float]]:
    """Return the size of the body text, and the sizes of the headings from the largest down."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    return usual, sorted((size for size in sizes if size > usual * heading_ratio), reverse=True)


def is_full(text: str, right: float, below: PdfLine, margin: float) -> bool:
    """Whether text that ends at `right` left no room for the first word of the line below."""
    next_word = (len(below.text.partition(" ")[0]) + 1) * below.size * _LETTER_WIDTH
    return right + next_word > margin and len(text) >= _SHORTEST_WRAPPED


def hyphen_before(below: PdfLine) -> str:
    """Return the hyphen of a word that goes on in this line, unless it only marked the break."""
    return "" if below.text[0].islower() else "-"


def _step(above: PdfLine, below: PdfLine) -> float:
    return (above.baseline - below.baseline) / below.size


def _joint(above: PdfLine, line: PdfLine, margin: float) -> str:
    """Return what joins two lines. One with room for the next word was ended on purpose."""
    if above.text.endswith(HYPHEN):
        return hyphen_before(line)
    is_wrapped = is_full(above.text, above.cells[-1].right, line, margin)
    return " " if is_wrapped and not _BULLET.match(line.text) else "\n"


def _apart(line: PdfLine) -> str:
    """Return a line's text, with a bar wherever no justified space could be as wide as the gap."""
    gaps = (" | " if b.left - a.right > line.size * 2 else " " for a, b in pairwise(line.cells))
    return "".join(cell.text + gap for cell, gap in zip(line.cells, [*gaps, ""], strict=True))


def _escaped(text: str) -> str:
    bullet = _BULLET.match(text)
    words = escaping.inline(escaping.one_line(text[bullet.end() :] if bullet else text))
    return "- " * bool(bullet) + escaping.line_start(words)


def _is_table(lines: list[PdfLine]) -> bool:
    widths = [len(line.cells) for line in lines]
    return len(lines) > 1 and 1 < max(widths) <= _WIDEST_TABLE and sum(widths) >= _SMALLEST_TABLE


def _table(lines: list[PdfLine]) -> str:
    """Return the lines as a table: with the fullest row's columns, and any that lie between."""
    columns = list(max(lines, key=lambda line: len(line.cells)).cells)
    for cell in (cell for line in lines for cell in line.cells):
        if len(columns) < _WIDEST_TABLE and all(_distance(cell, each) for each in columns):
            columns.append(cell)
    columns.sort(key=lambda column: column.left)
    rows = []
    for line in lines:
        row: list[list[str]] = [[] for _ in columns]
        for cell in line.cells:
            distances = [_distance(cell, column) for column in columns]
            row[distances.index(min(distances))].append(escaping.phrase(cell.text))
        rows.append(["<br>".join(texts) for texts in row])
    return escaping.table(rows)


def _distance(cell: PdfSpan, column: PdfSpan) -> float:
    return max(0, column.left - cell.right, cell.left - column.right)
