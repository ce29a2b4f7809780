"""Problems and errors as values, and the one place that logs them."""

import logging
import os
import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from importlib.util import find_spec

from mkdocs_knowledge.paths import VaultPath

_ANONYMOUS = VaultPath("(withheld)")

LISTED = 20

log = logging.getLogger("mkdocs.plugins.knowledge")


class ProblemKind(IntEnum):
    """From the most to the least urgent."""

    WITHHELD = auto()
    """A file was held back out of doubt. Its path is private, the cause is not."""
    INPUT = auto()
    """Something in a published note could not be used."""
    LINK = auto()
    """A reference leads to no note or file."""
    ANCHOR = auto()
    """A reference leads to a note, but to no heading or block in it."""
    ADDRESS = auto()
    """An address that MkDocs leaves as it is leads to nothing that we know."""
    UNSUPPORTED = auto()
    """Obsidian or one of its plugins would show something that we do not. A build counts these."""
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
    kind: ProblemKind = ProblemKind.INPUT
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
        path = _ANONYMOUS if self.kind is ProblemKind.WITHHELD else self.path
        return replace(self, path=path, secret="")


def log_is_public() -> bool:
    """A CI service's log often is, so there it names nothing private."""
    return bool(os.environ.get("CI"))


class UsageError(Exception):
    """The command or its settings cannot work. The message says why, and what to change."""


def log_problems(
    problems: Iterable[Problem],
    levels: Mapping[ProblemKind, int] | None = None,
    *,
    usual: int = logging.WARNING,
) -> tuple[Problem, ...]:
    """Log the most serious ones, and return all that are at least warnings.

    A kind that `levels` does not name has the `usual` level.
    """

    def level(problem: Problem) -> int:
        return (levels or {}).get(problem.kind, usual)

    distinct = sorted(
        dict.fromkeys(problems), key=lambda p: (-level(p), p.kind, p.path, p.line, p.cause)
    )
    shown = [_for_the_log(problem) for problem in distinct if log.isEnabledFor(level(problem))]
    limit = len(shown) if log.isEnabledFor(logging.DEBUG) else LISTED
    for problem in shown[:limit]:
        log.log(level(problem), "%s", str(problem).replace("\n", " "))
    if rest := shown[limit:]:
        log.log(level(rest[0]), "… and %s more. `--verbose` lists them all.", f"{len(rest):,}")
    return tuple(_for_the_log(problem) for problem in distinct if level(problem) >= logging.WARNING)


def _for_the_log(problem: Problem) -> Problem:
    return problem.anonymous() if log_is_public() else problem


def how_to_install(extra: str) -> str:
    """The name is not on PyPI, so it means us only in this very environment, where we are found.

    A bare `pip` may be another's, as it is after pipx or uv.
    """
    python = shlex.quote(sys.executable)
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install -p {python}"
    return f'Install it with `{installer} "mkdocs-knowledge[{extra}]"`'


@contextmanager
def needs_extra(extra: str, subject: str) -> Iterator[None]:
    """Around the import of a module that uses the extra's libraries."""
    try:
        yield
    except ModuleNotFoundError as error:
        cause = f"{subject} needs the `{extra}` extra"
        raise UsageError(f"{cause}. {how_to_install(extra)}.") from error


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def private_problem(place: str, cause: str, remedy: str, detail: str = "") -> Problem:
    """Return a problem whose place is private, and so is left out of a public log."""
    return Problem(VaultPath(place), 0, cause, remedy, ProblemKind.WITHHELD, detail)
