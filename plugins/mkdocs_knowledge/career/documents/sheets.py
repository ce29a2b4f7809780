"""A CV as the PDF and DOCX writers take it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from mkdocs_knowledge.career.reading.blocks import Block, Span

ACCENT, MUTED = "1F3A5F", "4A4F57"


@dataclass(frozen=True)
class Sheet:
    blocks: list[Block]
    title: str
    author: str
    language: str
    paper: str
    keywords: list[str]


class UnprintableError(Exception):
    """The message says why, and what to do."""


def split_aside(block: Block) -> tuple[list[Span], str]:
    """Italics that end a heading, such as a role's dates, are set flush right."""
    spans = list(block.spans)
    aside = ""
    while block.kind == "heading" and len(spans) > 1 and spans[-1].italic:
        aside = spans.pop().text + aside
    if aside:
        spans[-1] = spans[-1]._replace(text=spans[-1].text.rstrip())
    return spans, aside


def with_neighbours(blocks: list[Block]) -> Iterator[tuple[Block, bool, bool]]:
    """Each block, whether it is a subtitle, and whether no page may end after it.

    A subtitle is a line in italics under a heading, such as a role's employer.
    """
    edge = Block("heading")
    openings = set(_openings(blocks))
    neighbours = zip([Block(), *blocks], blocks, [*blocks[1:], edge], strict=False)
    for number, (before, block, after) in enumerate(neighbours):
        is_italic = block.kind == "paragraph" and all(span.italic for span in block.spans)
        is_subtitle = is_italic and before.kind == "heading"
        yield block, is_subtitle, number in openings or (is_subtitle and after.kind != "heading")


def _openings(blocks: list[Block]) -> Iterator[int]:
    """What stands between a section's heading and its first entry, such as a partner's summary."""
    headings = [number for number, block in enumerate(blocks) if block.kind == "heading"]
    for start, end in pairwise(headings):
        if (blocks[start].level, blocks[end].level) == (2, 3):
            yield from range(start + 1, end)
