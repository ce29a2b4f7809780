"""What reading a file gives: a note, or the bare fact that it was withheld."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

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


class Traces(NamedTuple):
    """Digests by which a withheld note's words are recognised elsewhere, but never read."""

    names: frozenset[str] = frozenset()
    """Its title, its aliases and the end of its URL."""
    headings: frozenset[str] = frozenset()
    files: frozenset[str] = frozenset()
    """The names of the files that it may use."""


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
    secret: bool = False
    """Whether someone has declared it private, so that no link may show what it is called."""
    traces: Traces = field(default_factory=Traces)


@dataclass(frozen=True)
class Vault:
    notes: Mapping[VaultPath, Note]
    attachments: frozenset[VaultPath]
    """Those that a note may use. Only the ones that it does use are published."""
    withheld: Mapping[VaultPath, Withheld]
    problems: tuple[Problem, ...]
    """Those of folders and of withheld files."""
    guarded: frozenset[VaultPath] = frozenset()
    """The attachments of private notes, in their folders. A link must give the path of one."""
