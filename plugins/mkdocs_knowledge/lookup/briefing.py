"""The notes that an agent should read first, in as few tokens as it can spare."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import ceil

from mkdocs_knowledge.lookup.questions import Result

MOST_POINTERS = 10
_BYTES_PER_TOKEN = 3
"""English has about four and Chinese about three, so this errs towards too few pointers."""


@dataclass(frozen=True, slots=True)
class Pointer:
    path: str
    title: str
    summary: str
    private: bool

    def __str__(self) -> str:
        name = f"{self.path}{' (private)' if self.private else ''}: {self.title}"
        return f"{name}\n  {self.summary}" if self.summary else name


def briefing(results: Iterable[Result], budget: int | None) -> list[Pointer]:
    """A pointer that is too long loses its summary. If that is not enough, the list ends."""
    pointers = []
    for result in results:
        pointer = Pointer(
            result.path, result.title, result.summary or result.snippet, result.private
        )
        if budget is not None:
            if tokens(pointer) > budget:
                pointer = replace(pointer, summary="")
            if (budget := budget - tokens(pointer)) < 0:
                break
        pointers.append(pointer)
    return pointers


def tokens(pointer: Pointer) -> int:
    return ceil(len(f"{pointer}\n".encode()) / _BYTES_PER_TOKEN)
