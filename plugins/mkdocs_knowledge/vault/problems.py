"""Problems as values: where, why, and what to do about it."""

from dataclasses import dataclass
from enum import Enum, auto

from mkdocs_knowledge.vault.paths import VaultPath


class Kind(Enum):
    INPUT = auto()
    """Something in a published note could not be used."""
    LINK = auto()
    """A reference leads to no note or file."""
    ANCHOR = auto()
    """A reference leads to a note, but to no heading or block in it."""
    WITHHELD = auto()
    """A file was held back out of doubt. Its path is private, the cause is not."""


@dataclass(frozen=True, slots=True)
class Problem:
    path: VaultPath
    line: int
    cause: str
    remedy: str
    kind: Kind = Kind.INPUT
    secret: str = ""
    """More about the cause, which names a private file."""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.cause}. {self.remedy}."


class UsageError(Exception):
    """The command or its settings cannot work. The message says why, and what to change."""
