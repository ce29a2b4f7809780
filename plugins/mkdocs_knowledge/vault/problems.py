"""Problems as values: where, why, and what to do about it."""

import os
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from mkdocs_knowledge.vault.paths import VaultPath

_ANONYMOUS = VaultPath("(withheld)")


class Kind(IntEnum):
    """From the most to the least urgent."""

    WITHHELD = auto()
    """A file was held back out of doubt. Its path is private, the cause is not."""
    INPUT = auto()
    """Something in a published note could not be used."""
    LINK = auto()
    """A reference leads to no note or file."""
    ANCHOR = auto()
    """A reference leads to a note, but to no heading or block in it."""
    # A build reports none of the rest.
    AMBIGUOUS = auto()
    """A name fits several files."""
    PRIVATE = auto()
    """A published note links to one that is not, and so shows the words of that link."""
    STALE = auto()
    ORPHAN = auto()
    MENTION = auto()
    """A note is named, but not linked."""


@dataclass(frozen=True, slots=True)
class Problem:
    path: VaultPath
    line: int
    cause: str
    remedy: str
    kind: Kind = Kind.INPUT
    secret: str = ""
    """More about the cause, which names a private file."""
    column: int | None = None
    """In characters, from 1."""

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line, self.column) if part)
        return f"{place}: {self.message}"

    @property
    def message(self) -> str:
        return "{cause}. {remedy}".format_map(self.as_json()) + "." * (self.remedy[-1:] != "?")

    @property
    def is_anonymous(self) -> bool:
        return self.path == _ANONYMOUS

    def as_json(self) -> dict[str, object]:
        cause = f"{self.cause} ({self.secret})" if self.secret else self.cause
        kind = self.kind.name.lower()
        return {
            "path": self.path,
            "line": self.line,
            **({"column": self.column} if self.column else {}),
            "kind": kind,
            "cause": cause,
            "remedy": self.remedy,
        }

    def anonymous(self) -> "Problem":
        """The same problem, with nothing in it that names a private file."""
        path = _ANONYMOUS if self.kind is Kind.WITHHELD else self.path
        return replace(self, path=path, secret="")


def log_is_public() -> bool:
    """A CI service's log often is, so there it names nothing private."""
    return bool(os.environ.get("CI"))


class UsageError(Exception):
    """The command or its settings cannot work. The message says why, and what to change."""
