"""When git says that each note was first and last committed."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from mkdocs_knowledge.vault.dates import Date
from mkdocs_knowledge.vault.git import GitError, git
from mkdocs_knowledge.vault.paths import VaultPath

_COMMIT = "\x01"
# Rename detection is off: it could pair a note with a private one, and show that one's dates.
_LOG = ("log", "--no-renames", "--no-show-signature", "--name-only", "--relative", "-z", "--root")


@dataclass(frozen=True, slots=True)
class Dates:
    created: Date | None = None
    updated: Date | None = None


@dataclass(frozen=True)
class History:
    _dates: Mapping[str, Dates]

    def of(self, path: VaultPath) -> Dates:
        return self._dates.get(unicodedata.normalize("NFC", path), Dates())


class Historian:
    """Keeps a vault's history, and reads it again only after a commit or a checkout."""

    def __init__(self, root: Path) -> None:
        self.history = History({})
        self._root, self._head = root, ""

    def refresh(self) -> bool:
        head = head_of(self._root)
        if changed := head != self._head:
            self._head, self.history = head, read_history(self._root)
        return changed


def head_of(root: Path) -> str:
    """The commit that is checked out, if there is one."""
    return _ask(root, "rev-parse", "HEAD")


def read_history(root: Path) -> History:
    """Empty where there is no git, no repository or no commit."""
    log = _ask(root, *_LOG, f"--format={_COMMIT}%aI %P", "--", ".")
    shallow = bool(log) and _ask(root, "rev-parse", "--is-shallow-repository") == "true"
    dates: dict[str, Dates] = {}
    for commit in log.split(_COMMIT)[1:]:
        header, *paths = commit.split("\0")
        timestamp, _, parents = header.partition(" ")
        # A shallow clone's oldest commit seems to add every file, which says nothing about them.
        cut_off = shallow and not parents
        date = None if cut_off else Date(datetime.fromisoformat(timestamp))
        for path in paths:
            name = unicodedata.normalize("NFC", path.removeprefix("\n"))
            dates[name] = Dates(date, dates[name].updated if name in dates else date)
    return History(dates)


def _ask(root: Path, *arguments: str) -> str:
    try:
        return git(root, *arguments)
    except GitError:
        return ""
