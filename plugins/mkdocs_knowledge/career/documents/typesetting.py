"""Has each CV written as PDF and as DOCX, as far as their libraries are installed."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib import import_module
from itertools import pairwise

from mkdocs_knowledge.career.reading.blocks import TextBlock, TextRun
from mkdocs_knowledge.problems import UsageError, needs_extra

ACCENT, MUTED = "1F3A5F", "4A4F57"

_FORMATS = ("pdf", "docx")
"""Each is its writer's module. Typst runs without Python's lock, so it is started first."""


@dataclass(frozen=True)
class CvDocument:
    blocks: list[TextBlock]
    title: str
    author: str
    language: str
    paper: str
    keywords: list[str]


class TypesettingError(Exception):
    """The message says why, and what to do."""


def split_aside(block: TextBlock) -> tuple[list[TextRun], str]:
    """Italics that end a heading, such as a role's dates, are set flush right."""
    spans = list(block.spans)
    aside = ""
    while block.kind == "heading" and len(spans) > 1 and spans[-1].italic:
        aside = spans.pop().text + aside
    if aside:
        spans[-1] = spans[-1]._replace(text=spans[-1].text.rstrip())
    return spans, aside


def with_neighbours(blocks: list[TextBlock]) -> Iterator[tuple[TextBlock, bool, bool]]:
    """Each block, whether it is a subtitle, and whether no page may end after it.

    A subtitle is a line in italics under a heading, such as a role's employer.
    """
    edge = TextBlock("heading")
    openings = set(_openings(blocks))
    neighbours = zip([TextBlock(), *blocks], blocks, [*blocks[1:], edge], strict=False)
    for number, (before, block, after) in enumerate(neighbours):
        is_italic = block.kind == "paragraph" and all(span.italic for span in block.spans)
        is_subtitle = is_italic and before.kind == "heading"
        yield block, is_subtitle, number in openings or (is_subtitle and after.kind != "heading")


def _openings(blocks: list[TextBlock]) -> Iterator[int]:
    """What stands between a section's heading and its first entry, such as a partner's summary."""
    headings = [number for number, block in enumerate(blocks) if block.kind == "heading"]
    for start, end in pairwise(headings):
        if (blocks[start].level, blocks[end].level) == (2, 3):
            yield from range(start + 1, end)


@dataclass
class TypesetFiles:
    files: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def typeset(documents: Mapping[str, CvDocument], formats: Sequence[str]) -> TypesetFiles:
    """A missing extra is an error only if formats were asked for by name."""
    result = TypesetFiles()
    try:
        jobs = _written(documents, [each for each in _FORMATS if each in formats or not formats])
    except UsageError as error:
        if formats:
            raise
        return TypesetFiles(warnings=[str(error)])
    for name, job in jobs.items():
        try:
            result.files[name] = job.result()
        except TypesettingError as error:
            result.failures.append(f"{name} was not written: {error}.")
    return result


def _written(
    documents: Mapping[str, CvDocument], formats: Sequence[str]
) -> dict[str, Future[bytes]]:
    with ThreadPoolExecutor() as pool, needs_extra("career", "Writing PDF and DOCX"):
        return {
            f"{stem}.{suffix}": pool.submit(import_module(f"{__package__}.{suffix}").write, cv)
            for suffix in formats
            for stem, cv in documents.items()
        }
