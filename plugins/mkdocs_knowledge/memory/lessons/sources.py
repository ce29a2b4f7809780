"""Where lessons and patterns are read from. Nothing else in this package reads a note."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Protocol

from mkdocs_knowledge.memory.extensions import is_lessons_file
from mkdocs_knowledge.paths import VaultPath, is_note
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.project.discovery import VaultEntry
from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.vault.reader import VaultReader

LESSONS, PATTERNS = "lessons", "patterns"


class Source(Protocol):
    """The notes that exist for a caller."""

    def paths(self) -> Iterable[VaultPath]:
        """Asked anew for each operation. More than the candidates do no harm."""

    def text(self, path: VaultPath) -> str | None:
        """With its frontmatter, and `\\n` for line ends. None if there is no such note."""


class OwnersFiles:
    """The notes on disk within a scope, the private ones too."""

    def __init__(self, root: Path, scope: Scope) -> None:
        self._root, self._scope = root, scope
        self._reader: VaultReader | None = None
        self._files: dict[VaultPath, VaultEntry] = {}
        self.problems: dict[VaultPath, Problem] = {}
        """Why each note that was asked for could not be read."""

    def paths(self) -> Iterable[VaultPath]:
        self._reader = VaultReader(self._root, self._scope, owner=True)
        self._files = {file.path: file for file in self._reader.files}
        self.problems = {}
        return self._files

    def text(self, path: VaultPath) -> str | None:
        if not self._reader or path not in self._files:
            return None
        text = self._reader.read_private_text(self._files[path])
        if isinstance(text, str):
            return text
        if text.problem:
            self.problems[path] = text.problem
        return None


def may_hold_lessons(path: str) -> bool:
    return LESSONS in path.lower() and (_is_under(LESSONS, path) or is_lessons_file(path))


def may_be_pattern(path: str) -> bool:
    return _is_under(PATTERNS, path)


def folder_below(name: str, path: str) -> str:
    """`backend`, for `patterns` and `patterns/backend/service.md`."""
    pairs = pairwise(path.split("/")[:-1])
    return next((inner for outer, inner in pairs if outer.lower() == name), "")


def _is_under(folder: str, path: str) -> bool:
    return f"/{folder}/" in f"/{path.lower()}" and is_note(path)
