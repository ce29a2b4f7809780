"""A vault's library as its owner sees it, for the commands."""

from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_knowledge.commands.suggestions import NameSuggester
from mkdocs_knowledge.contexts import Context, context_in
from mkdocs_knowledge.memory.extensions import LESSON, PATTERN
from mkdocs_knowledge.memory.lessons.lesson import Lesson
from mkdocs_knowledge.memory.lessons.library import Library
from mkdocs_knowledge.memory.lessons.pattern import Pattern
from mkdocs_knowledge.memory.lessons.sources import OwnersFiles
from mkdocs_knowledge.paths import fold, stem
from mkdocs_knowledge.problems import Problem, UsageError
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.project.scope import Scope


@dataclass(frozen=True)
class Opened:
    project: Project
    scope: Scope
    files: OwnersFiles
    library: Library

    @property
    def home(self) -> Context:
        return context_in(self.project, self.scope)

    @property
    def problems(self) -> list[Problem]:
        return [*self.files.problems.values(), *self.library.problems]

    def lesson(self, name: str) -> Lesson:
        if found := self.library.lesson(name):
            return found
        raise self._unknown(LESSON, name, [lesson.id for lesson in self.library.lessons()])

    def pattern(self, name: str) -> Pattern:
        if found := self.library.pattern(name):
            return found
        raise self._unknown(PATTERN, name, [pattern.name for pattern in self.library.patterns()])

    def _unknown(self, kind: str, name: str, names: list[str]) -> UsageError:
        """A note of that name may have been left out for a fault, which is then the news."""
        wanted = fold(stem(name.partition("#")[0]))
        faults = [str(problem) for problem in self.problems if fold(stem(problem.path)) == wanted]
        close = NameSuggester(names).closest(name)
        advice = f"Did you mean `{close}`?" if close else f"See `knowledge {kind} list`."
        return UsageError("\n".join([f"There is no {kind} `{name}`. {advice}", *faults]))


def open_library(project: Project, contexts: Sequence[str] = ()) -> Opened:
    scope = project.scope(contexts)
    files = OwnersFiles(project.docs, scope)
    return Opened(project, scope, files, Library(files))


def split_contexts(
    project: Project, typed: tuple[str, ...]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those that name a part of the vault, and those that say when a lesson applies.

    Where there are parts, a misspelt one must not pass for text: the lesson would go to another.
    """
    folders = project.contexts()
    if folders and (unknown := [name for name in typed if name not in folders]):
        raise UsageError(
            f"There is no context named `{unknown[0]}`. Known: {', '.join(sorted(folders))}. "
            "To say when the lesson applies, use `--when`."
        )
    return (typed, ()) if folders else ((), typed)
