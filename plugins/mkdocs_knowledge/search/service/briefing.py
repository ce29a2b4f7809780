"""The notes that an agent should read first, in as few tokens as it can spare."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from mkdocs_knowledge.search.service.questions import Result
from mkdocs_knowledge.search.service.tokens import estimated_tokens

MOST_POINTERS = 10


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
    return estimated_tokens(f"{pointer}\n")
