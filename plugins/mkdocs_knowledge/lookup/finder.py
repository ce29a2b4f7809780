"""Searches a vault, with the analyser, the syntax and the ranking of the site's search box."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from mkdocs_knowledge.lookup.store import Store, note_key
from mkdocs_knowledge.search.query import Filter
from mkdocs_knowledge.search.searcher import Hit, Searcher
from mkdocs_knowledge.site.invocation import Invocation
from mkdocs_knowledge.site.project import find_project


@dataclass(frozen=True, slots=True)
class Result:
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


class Finder:
    """The vault as it was when the finder was made, or last refreshed."""

    def __init__(
        self,
        vault: str | os.PathLike[str] | None = None,
        *,
        contexts: Sequence[str] = (),
        shareable: bool = False,
    ) -> None:
        """With `shareable`, private notes do not exist, not even for the ranking."""
        project = find_project(None if vault is None else Path(vault))
        self._store = Store(project, Invocation(contexts=tuple(contexts), private=not shareable))
        self._searcher: Searcher | None = None
        self.refresh()

    def refresh(self) -> None:
        if self._store.refresh():
            self._searcher = None

    def search(
        self,
        query: str,
        *,
        tags: Iterable[str] = (),
        categories: Iterable[str] = (),
        limit: int = 10,
    ) -> list[Result]:
        filters = [Filter("tag", tag) for tag in tags] + [Filter("category", c) for c in categories]
        try:
            return self._search(query, limit, filters)
        except KeyError:  # The cache is damaged, or another process has replaced it meanwhile.
            self._store.rebuild()
            self._searcher = None
            return self._search(query, limit, filters)

    def _search(self, query: str, limit: int, filters: Sequence[Filter]) -> list[Result]:
        self._searcher = self._searcher or Searcher(self._store.read)
        return [self._result(hit) for hit in self._searcher.search(query, limit, filters)]

    def _result(self, hit: Hit) -> Result:
        private, summary = json.loads(self._store.read(note_key(hit.path)))
        url = None if private else hit.url
        return Result(
            hit.path, url, hit.title, hit.score, hit.snippet, hit.heading, summary, private
        )
