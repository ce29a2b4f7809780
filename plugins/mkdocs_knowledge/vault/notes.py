"""What reading a file gives: a note, or the bare fact that it was withheld."""

from collections.abc import Mapping
from dataclasses import dataclass

from mkdocs_knowledge.vault.paths import VaultPath
from mkdocs_knowledge.vault.problems import Problem
from mkdocs_knowledge.vault.properties import Properties


# Without slots, like its properties: workers send notes, and slots are slow to unpickle.
@dataclass(frozen=True)
class Note:
    path: VaultPath
    body: str
    """The text below the frontmatter, comments included."""
    first_line: int
    properties: Properties
    problems: tuple[Problem, ...]
    reason: str
    """Why it is shareable, or private."""


@dataclass(frozen=True)
class PrivateNote(Note):
    """Only a reader that was opened for the vault's owner makes one."""


@dataclass(frozen=True, slots=True)
class Withheld:
    """It has no place for the file's content, so no later stage can show any."""

    path: VaultPath
    reason: str
    problem: Problem | None = None
    outside: bool = False
    """Whether it lies outside the scope, where not even its owner's commands look."""
    source: str = ""
    """The folder's file that the reason is from. The reason itself names nothing private."""


@dataclass(frozen=True)
class Vault:
    notes: Mapping[VaultPath, Note]
    attachments: frozenset[VaultPath]
    """Those that a note may use. Only the ones that it does use are published."""
    withheld: Mapping[VaultPath, Withheld]
    problems: tuple[Problem, ...]
    """Those of folders and of withheld files."""
