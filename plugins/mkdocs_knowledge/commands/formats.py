"""Problems as an editor and as GitHub take them: with paths that lead to their files."""

import os
from dataclasses import replace
from pathlib import Path

from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import Problem, ProblemKind
from mkdocs_knowledge.project.project import Project

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_LEVELS = dict.fromkeys(
    (ProblemKind.WITHHELD, ProblemKind.INPUT, ProblemKind.LINK, ProblemKind.ANCHOR), "error"
)


def seen_from(folder: Path, problem: Problem, project: Project) -> Problem:
    """The problem with its path from a folder, if the vault lies within that."""
    is_settings = project.settings and problem.path == project.settings.name
    home = project.settings.parent.resolve() if project.settings and is_settings else project.docs
    if problem.is_anonymous or not home.is_relative_to(folder):
        return problem
    return replace(problem, path=VaultPath((home.relative_to(folder) / problem.path).as_posix()))


def annotation(problem: Problem, project: Project) -> str:
    """A workflow command, which GitHub shows beside the line in a pull request."""
    problem = seen_from(Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve(), problem, project)
    place = {"file": problem.path, "line": problem.line, "col": problem.column}
    properties = ({} if problem.is_anonymous else place) | {"title": problem.kind.name.lower()}
    listed = ",".join(f"{k}={str(v).translate(_IN_PROPERTY)}" for k, v in properties.items())
    level = _LEVELS.get(problem.kind, "warning")
    return f"::{level} {listed}::{problem.message.translate(_IN_MESSAGE)}"
