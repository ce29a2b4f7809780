"""A PDF has only lines. Their places and sizes tell its paragraphs, headings and tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise

from mkdocs_knowledge.convert import escaping
from mkdocs_knowledge.convert.pdf_lines import HYPHEN, Line, Span

_HEADING_RATIO = 1.15
_LONGEST_HEADING = 150
_PARAGRAPH_GAP = 1.25
"""Times the usual distance between lines."""
_LETTER_WIDTH = 0.6
"""A generous guess, as a multiple of the font's size."""
_SHORTEST_WRAPPED = 30
_SMALLEST_TABLE, _WIDEST_TABLE = 6, 50
"""In cells, and in columns."""
_BULLET = re.compile(r"[•●○◦▪■\uf0a7\uf0b7][\s\u200b]*")

Page = str | list[Line]
"""Markdown from OCR, or the lines of the text layer."""


class Layout:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = pages
        self._lines = [line for page in pages if isinstance(page, list) for line in page]
        sizes: Counter[float] = Counter()
        for line in self._lines:
            sizes[line.size] += len(line.text)
        usual = max(sizes, key=sizes.__getitem__, default=0)
        self._headings = sorted((s for s in sizes if s > usual * _HEADING_RATIO), reverse=True)
        steps = Counter(round(_step(*p), 1) for p in pairwise(self._lines) if p[1].size == usual)
        # Beyond double spacing, each line is a paragraph.
        self._spacing = next((step for step, _ in steps.most_common() if 0.9 < step < 2.5), 1.2)

    def markdown(self) -> str:
        return escaping.blocks(*(block for page in self._pages for block in self._blocks(page)))

    @cached_property
    def title(self) -> str:
        """The opening heading, if no other is as large."""
        first = next(self._paragraphs(self._lines), [])
        largest = [line for line in self._lines if [line.size] == self._headings[:1]]
        return self._heading(first) if first and first == largest else ""

    def _blocks(self, page: Page) -> Iterator[str]:
        if isinstance(page, str):
            yield page
            return
        runs = (list(run) for _, run in groupby(page, key=lambda line: len(line.cells) > 1))
        for is_table, group in groupby(runs, key=_is_table):
            lines = [line for run in group for line in run]
            yield from [_table(lines)] if is_table else map(self._block, self._paragraphs(lines))

    def _paragraphs(self, lines: list[Line]) -> Iterator[list[Line]]:
        block: list[Line] = []
        for line in lines:
            if block and not self._continues(block[-1], line):
                yield block
                block = []
            block.append(line)
        if block:
            yield block

    def _continues(self, above: Line, line: Line) -> bool:
        is_near = 0 < _step(above, line) < self._spacing * _PARAGRAPH_GAP
        is_alike = max(above.size, line.size) < min(above.size, line.size) * _HEADING_RATIO
        return (is_near and is_alike) or above.text.endswith(HYPHEN)

    def _heading(self, block: list[Line]) -> str:
        text = escaping.one_line(" ".join(line.text for line in block).replace(f"{HYPHEN} ", ""))
        return text if block[0].size in self._headings and len(text) <= _LONGEST_HEADING else ""

    def _block(self, block: list[Line]) -> str:
        if heading := self._heading(block):
            level = min(self._headings.index(block[0].size) + (1 if self.title else 2), 4)
            return f"{'#' * level} {escaping.phrase(heading)}"
        margin = max(line.cells[-1].right for line in block)
        parts = [block[0].text]
        for above, line in pairwise(block):
            parts += [_joint(above, line, margin), line.text]
        lines = "".join(parts).replace(f"{HYPHEN}-", "-").split("\n")
        return escaping.HARD_BREAK.join(map(_escaped, lines))


def _step(above: Line, below: Line) -> float:
    return (above.baseline - below.baseline) / below.size


def _joint(above: Line, line: Line, margin: float) -> str:
    """A line that had room for the next word was ended on purpose, as in an address."""
    if above.text.endswith(HYPHEN):
        return "" if line.text[0].islower() else "-"
    next_word = (len(line.text.partition(" ")[0]) + 1) * line.size * _LETTER_WIDTH
    is_full = above.cells[-1].right + next_word > margin and len(above.text) >= _SHORTEST_WRAPPED
    return " " if is_full and not _BULLET.match(line.text) else "\n"


def _escaped(text: str) -> str:
    bullet = _BULLET.match(text)
    words = escaping.inline(escaping.one_line(text[bullet.end() :] if bullet else text))
    return "- " * bool(bullet) + escaping.at_line_start(words)


def _is_table(lines: list[Line]) -> bool:
    widths = [len(line.cells) for line in lines]
    return len(lines) > 1 and 1 < max(widths) <= _WIDEST_TABLE and sum(widths) >= _SMALLEST_TABLE


def _table(lines: list[Line]) -> str:
    """The fullest row gives the columns."""
    columns = max(lines, key=lambda line: len(line.cells)).cells
    rows = []
    for line in lines:
        row = [""] * len(columns)
        for cell in line.cells:
            row[_column(cell, columns)] += f" {cell.text}"
        rows.append([escaping.phrase(text) for text in row])
    return escaping.table(rows)


def _column(cell: Span, columns: list[Span]) -> int:
    distances = [max(0, each.left - cell.right, cell.left - each.right) for each in columns]
    return distances.index(min(distances))
