"""Runs a search in any mode, and packs its results into an agent's token budget."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import TypedDict

from mkdocs_knowledge.search.query import Filter, free_text
from mkdocs_knowledge.search.searcher import Hit
from mkdocs_knowledge.search.service.conditions import Conditions
from mkdocs_knowledge.search.service.modes import Mode
from mkdocs_knowledge.search.service.snapshot import Snapshot
from mkdocs_knowledge.text.tokens import estimated_tokens

_EVERY_NOTE = Filter("path", "/")

MAX_POINTERS = 10


class SearchOptions(TypedDict, total=False):
    """The optional arguments of a search. `Finder.search` has their defaults."""

    mode: Mode
    tags: Iterable[str]
    categories: Iterable[str]
    where: Iterable[str]
    since: date | str | None
    until: date | str | None
    paths: Iterable[str] | None


@dataclass(frozen=True, slots=True)
class SearchRequest:
    """A search with its arguments validated."""

    query: str
    mode: Mode
    filters: Sequence[Filter]
    conditions: Conditions
    limit: int


@dataclass(frozen=True, slots=True)
class Result:
    """A note that a search found."""

    path: str
    url: str | None
    """From the site's root, with the matching section's anchor. A private note has none."""
    title: str
    score: float
    snippet: str
    heading: str
    """That of the section which the snippet is from."""
    summary: str
    """The note's description, or the start of its text."""
    private: bool
    corrections: tuple[str, ...] = ()
    """The words that were also searched for, in place of likely typos."""


def run_search(snapshot: Snapshot, request: SearchRequest) -> list[Result]:
    """Return the results of a request, best first."""
    return [_result(snapshot, hit) for hit in _hits(snapshot, request)]


def _hits(snapshot: Snapshot, request: SearchRequest) -> list[Hit]:
    query, filters, limit = request.query, request.filters, request.limit
    among = snapshot.matching(request.conditions) if request.conditions else None
    if not free_text(query).strip():  # Conditions alone list their notes, as filters do.
        every = [_EVERY_NOTE] if request.conditions else []
        return snapshot.searcher.search(query, limit, [*filters, *every], among)
    if request.mode == "keyword":
        return snapshot.searcher.search(query, limit, filters, among)
    if not snapshot.searcher.index.note_count:
        return []
    vectors = snapshot.vectors  # First, since it knows whether the extra is installed.
    from mkdocs_knowledge.search.service.semantic import HybridRanker

    ranker = HybridRanker(snapshot.searcher, vectors, query, filters, among)
    return ranker.semantic(limit) if request.mode == "semantic" else ranker.hybrid(limit)


def _result(snapshot: Snapshot, hit: Hit) -> Result:
    card = snapshot.card(hit.path)
    url = None if card.private else hit.url
    is_section = hit.title != card.title
    summary, heading = ("", hit.title) if is_section else (card.summary, hit.heading)
    return Result(
        hit.path,
        url,
        hit.title,
        hit.score,
        hit.snippet,
        heading,
        summary,
        card.private,
        hit.corrections,
    )


@dataclass(frozen=True, slots=True)
class Pointer:
    """A note that an agent should read."""

    path: str
    title: str
    summary: str
    private: bool

    def __str__(self) -> str:
        name = f"{self.path}{' (private)' if self.private else ''}: {self.title}"
        return f"{name}\n  {self.summary}" if self.summary else name


def context_pack(results: Iterable[Result], budget: int | None) -> list[Pointer]:
    """Return the results as pointers, within a budget of tokens.

    A pointer that is too long loses its summary. If that is not enough, the list ends.
    """
    pointers = []
    for result in results:
        pointer = Pointer(
            result.path, result.title, result.summary or result.snippet, result.private
        )
        if budget is not None:
            if _token_count(pointer) > budget:
                pointer = replace(pointer, summary="")
            if (budget := budget - _token_count(pointer)) < 0:
                break
        pointers.append(pointer)
    return pointers


def _token_count(pointer: Pointer) -> int:
    return estimated_tokens(f"{pointer}\n")
