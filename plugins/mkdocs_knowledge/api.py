"""The Python API. Every other module may change from one version to the next."""

import os
from collections.abc import Sequence
from typing import Unpack

from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.search.service.finder import Finder
from mkdocs_knowledge.search.service.related import Duplicate, Related
from mkdocs_knowledge.search.service.results import (
    MAX_POINTERS,
    Pointer,
    Result,
    SearchOptions,
    context_pack,
)
from mkdocs_knowledge.site.mkdocs.scripts import SharedNote, shareable_notes

__all__ = [
    "Duplicate",
    "Finder",
    "Pointer",
    "Related",
    "Result",
    "SharedNote",
    "UsageError",
    "context",
    "search",
    "shareable_notes",
]


def search(
    query: str,
    vault: str | os.PathLike[str] | None = None,
    *,
    contexts: Sequence[str] = (),
    shareable: bool = False,
    limit: int = 10,
    **terms: Unpack[SearchOptions],
) -> list[Result]:
    """Search the vault as it is now. For many queries in a row, a `Finder` is quicker."""
    finder = Finder(vault, contexts=contexts, shareable=shareable)
    return finder.search(query, limit=limit, **terms)


def context(
    query: str,
    vault: str | os.PathLike[str] | None = None,
    *,
    contexts: Sequence[str] = (),
    shareable: bool = False,
    budget: int | None = None,
    **terms: Unpack[SearchOptions],
) -> list[Pointer]:
    """Return at most ten notes to read, best first, within a budget of tokens."""
    finder = Finder(vault, contexts=contexts, shareable=shareable)
    return context_pack(finder.search(query, limit=MAX_POINTERS, **terms), budget)
