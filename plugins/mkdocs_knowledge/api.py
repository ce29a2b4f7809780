"""The Python API. Every other module may change from one version to the next."""

import os
from collections.abc import Iterable, Sequence

from mkdocs_knowledge.lookup.briefing import MOST_POINTERS, Pointer, briefing
from mkdocs_knowledge.lookup.finder import Finder, Result
from mkdocs_knowledge.site.scripts import SharedNote, shareable_notes
from mkdocs_knowledge.vault.problems import UsageError

__all__ = [
    "Finder",
    "Pointer",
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
    tags: Iterable[str] = (),
    categories: Iterable[str] = (),
    limit: int = 10,
) -> list[Result]:
    """Search the vault as it is now. For many queries in a row, a `Finder` is quicker."""
    finder = Finder(vault, contexts=contexts, shareable=shareable)
    return finder.search(query, tags=tags, categories=categories, limit=limit)


def context(
    query: str,
    vault: str | os.PathLike[str] | None = None,
    *,
    contexts: Sequence[str] = (),
    shareable: bool = False,
    budget: int | None = None,
) -> list[Pointer]:
    """At most ten notes to read, best first, within a budget of tokens."""
    results = search(query, vault, contexts=contexts, shareable=shareable, limit=MOST_POINTERS)
    return briefing(results, budget)
