"""A CV as the PDF and DOCX writers take it."""

from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_knowledge.career.documents.blocks import Block, Span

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
    for before, block, after in zip([Block(), *blocks], blocks, [*blocks[1:], edge], strict=False):
        is_italic = block.kind == "paragraph" and all(span.italic for span in block.spans)
        is_subtitle = is_italic and before.kind == "heading"
        yield block, is_subtitle, is_subtitle and after.kind != "heading"
