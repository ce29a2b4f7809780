"""The tools that give lessons and patterns. Their docstrings are what an agent is told."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mkdocs_knowledge.mcp.reading import AnyMode, Limit, Query
from mkdocs_knowledge.mcp.view import View
from mkdocs_knowledge.memory.lessons.parser import FilledTemplate, Lesson, Pattern, apply
from mkdocs_knowledge.memory.lessons.search import closest
from mkdocs_knowledge.problems import UsageError


@dataclass(frozen=True)
class Synopsis:
    id: str
    title: str
    category: str
    problem: str
    context: str


@dataclass(frozen=True)
class Used:
    pattern: Pattern
    applied: FilledTemplate | None


class Learning:
    def __init__(self, view: View) -> None:
        self._view = view
        self.tools = (self.lessons, self.lesson, self.patterns, self.pattern)

    def lessons(
        self, query: Query = "", category: str = "", mode: AnyMode = None, limit: Limit = 10
    ) -> list[Lesson]:
        """Have we solved this before? Describe the problem, and get the closest lessons learned.
        Without a query, get the newest."""
        library = self._view.library()
        if not query.strip():
            return library.lessons(category, limit)
        finder = self._view.finder()
        return closest(library, finder, query, category=category, mode=mode, limit=limit)

    def lesson(self, id: str) -> Lesson:
        """One lesson, by its id or title."""
        if not (lesson := self._view.library().lesson(id)):
            raise UsageError(f"There is no lesson `{id}`.")
        return lesson

    def patterns(self, category: str = "") -> list[Synopsis]:
        """The reusable templates, and what each is for."""
        found = self._view.library().patterns(category)
        return [Synopsis(p.id, p.title, p.category, p.problem, p.context) for p in found]

    def pattern(
        self,
        id: str,
        values: Annotated[
            dict[str, str] | None, Field(description="For the template's variables.")
        ] = None,
    ) -> Used:
        """One pattern, by its id, name or title. With `values`, also its template filled in,
        and the variables that are still missing."""
        if not (pattern := self._view.library().pattern(id)):
            raise UsageError(f"There is no pattern `{id}`.")
        return Used(pattern, None if values is None else apply(pattern, values))
