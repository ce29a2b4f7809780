"""A vault's library as its owner sees it, for the commands."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mkdocs_knowledge.ingest.homes import Home
from mkdocs_knowledge.memory.lessons.filing import home_in
from mkdocs_knowledge.memory.lessons.library import Library
from mkdocs_knowledge.memory.lessons.sources import OwnersFiles
from mkdocs_knowledge.site.commands import scope_of_site
from mkdocs_knowledge.site.invocation import Invocation
from mkdocs_knowledge.site.project import Project, find_project
from mkdocs_knowledge.vault.problems import Problem
from mkdocs_knowledge.vault.scope import Scope


@dataclass(frozen=True)
class Opened:
    project: Project
    scope: Scope
    files: OwnersFiles
    library: Library

    @property
    def home(self) -> Home:
        return home_in(self.project.docs, self.scope)

    @property
    def problems(self) -> list[Problem]:
        return [*self.files.problems.values(), *self.library.problems]


def open_library(vault: Path | None, contexts: Sequence[str] = ()) -> Opened:
    project = find_project(vault)
    scope = scope_of_site(project, Invocation(contexts=tuple(contexts)))
    files = OwnersFiles(project.docs, scope)
    return Opened(project, scope, files, Library(files))
