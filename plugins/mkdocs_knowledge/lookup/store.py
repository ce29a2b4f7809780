"""A vault's search index in the user's cache, made anew whenever the vault has changed."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict

from mkdocs_knowledge.cache import Cache
from mkdocs_knowledge.lookup.freshness import State, state_of
from mkdocs_knowledge.site.invocation import Invocation
from mkdocs_knowledge.site.project import Project

_STATE = "state"


class Store:
    """Reads the index's files, and under `note_key` what a result needs beyond them."""

    def __init__(self, project: Project, invocation: Invocation) -> None:
        self._project, self._invocation = project, invocation
        scope = [project.within, str(invocation.private), *sorted(invocation.contexts)]
        self._cache = Cache("search", str(project.docs), str(project.settings), *scope)
        self._state: State | None = None
        self.read: Callable[[str], bytes] = self._read_cached

    def refresh(self) -> bool:
        """Whether the files are other than they were at the last call."""
        now = state_of(self._project)
        if self._state and self._state.still_holds(now, self._project):
            return False
        stored = self._cache.read(_STATE)
        self._state = State(**json.loads(stored)) if stored else None
        if self._state and self._state.still_holds(now, self._project):
            self.read = self._read_cached
        else:
            self.rebuild(now)
        return True

    def rebuild(self, state: State | None = None) -> None:
        # Taken before the notes are read, so that an edit meanwhile is noticed next time.
        self._state = state or state_of(self._project)
        files = {**self._make(), _STATE: json.dumps(asdict(self._state)).encode()}
        self._cache.update(files)
        self.read = files.__getitem__

    def _read_cached(self, name: str) -> bytes:
        if (content := self._cache.read(name)) is None:
            raise KeyError(name)
        return content

    def _make(self) -> Mapping[str, bytes]:
        # These load MkDocs and the parsers, which a fresh index does without.
        from mkdocs_knowledge.markup.prose import as_plain
        from mkdocs_knowledge.search.index import build_index
        from mkdocs_knowledge.site.commands import survey_site
        from mkdocs_knowledge.site.entries import search_entries
        from mkdocs_knowledge.vault.notes import PrivateNote

        survey = survey_site(self._project, self._invocation)
        articles = survey.wiki.articles.values()
        language = str(survey.config.theme.get("language") or "en")
        notes = {
            note_key(a.path): json.dumps(
                [isinstance(a.note, PrivateNote), as_plain(a.description)]
            ).encode()
            for a in articles
        }
        return {**build_index(search_entries(articles), language), **notes}


def note_key(path: str) -> str:
    return f"notes/{path}"
