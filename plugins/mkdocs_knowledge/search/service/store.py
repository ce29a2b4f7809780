"""What is known of a vault, in the user's cache, made anew whenever the vault has changed."""

from dataclasses import replace
from typing import TYPE_CHECKING

from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.search.service.freshness import State, state_of
from mkdocs_knowledge.site.invocation import Invocation
from mkdocs_knowledge.storage.cache import Cache

if TYPE_CHECKING:
    from mkdocs_knowledge.site.survey import Survey

_STATE = "state"


class Store:
    """The files that `lookup.tables` makes, each when it is first asked for."""

    def __init__(self, project: Project, invocation: Invocation) -> None:
        self._project, self._invocation = project, invocation
        scope = [
            project.within,
            str(invocation.private),
            str(project.default),
            *sorted(invocation.contexts),
        ]
        self._cache = Cache("search", str(project.docs), str(project.settings), *scope)
        self._state: State | None = None
        self._made: dict[str, bytes] = {}
        self._survey: Survey | None = None
        self._is_surveyed = False

    def refresh(self) -> bool:
        """Whether the vault is other than it was at the last call."""
        # Taken before any note is read, so that an edit meanwhile is noticed next time.
        before, now = self._state, state_of(self._project, self._invocation.contexts)
        if before and before.still_holds(now, self._project):
            self._keep(before, now)
            return False
        if before and before.settings != now.settings:
            self._survey = None
        self._made, self._is_surveyed = {}, False
        stored = self._cache.read(_STATE)
        if (known := stored and State.from_json(stored)) and known.still_holds(now, self._project):
            self._keep(known, now)
        else:
            self._state = now
            self._cache.update({_STATE: now.as_json()})
        return True

    def _keep(self, known: State, now: State) -> None:
        """A file that has aged, and was just found unchanged, need not be read again."""
        self._state = replace(known, young=now.young)
        if self._state != known:
            self._cache.add({_STATE: self._state.as_json()})

    def read(self, name: str) -> bytes:
        """Raises KeyError if the file has left the cache, and the vault no longer gives it."""
        assert self._state, "`refresh` comes first"
        prefix = self._state.key
        if (content := self._made.get(name) or self._cache.read(prefix + name)) is not None:
            return content
        # This loads MkDocs and the parsers, which a fresh cache does without.
        from mkdocs_knowledge.search.service.tables import table_with

        files = table_with(name, self.survey())
        self._made |= files
        self._cache.add({prefix + name: content for name, content in files.items()})
        return files[name]

    def survey(self) -> "Survey":
        from mkdocs_knowledge.site.mkdocs.run import survey_site

        if not self._survey or not self._is_surveyed:
            again = self._survey and self._survey.again
            self._survey = None
            survey = again() if again else survey_site(self._project, self._invocation)
            if not self._invocation.private:
                survey.refuse_leaks()
            self._survey, self._is_surveyed = survey, True
        return self._survey
