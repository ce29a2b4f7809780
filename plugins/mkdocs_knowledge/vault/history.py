"""When git says that each note was first and last committed."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.storage.git import GitError, git
from mkdocs_knowledge.text.dates import Date
from mkdocs_knowledge.vault.renames import Change, Commit, find_renames

_COMMIT = "\x01"
# Git's own rename detection could pair a note with a private one.
_LOG = ("log", "--no-renames", "--no-show-signature", "--raw", "--no-abbrev", "--relative", "-z")


@dataclass(frozen=True, slots=True)
class NoteDates:
    created: Date | None = None
    updated: Date | None = None


@dataclass(frozen=True)
class CommitDates:
    _dates: Mapping[str, NoteDates]

    def of(self, path: VaultPath) -> NoteDates:
        return self._dates.get(unicodedata.normalize("NFC", path), NoteDates())


def head_of(root: Path) -> str:
    """The commit that is checked out, if there is one."""
    return _ask(root, "rev-parse", "HEAD")


def read_history(root: Path, scope: Scope) -> CommitDates:
    """Return the dates of a vault's files. There are none without git, a repository or a commit."""
    commits = list(_commits(root))
    renames = find_renames(root, scope, commits)
    dates: dict[str, NoteDates] = {}
    deleted: dict[str, str] = {}
    for commit in reversed(commits):
        for path, before, after in commit.changes:
            name = unicodedata.normalize("NFC", path)
            earlier = dates.get(name)
            if not after:
                deleted[name] = before
                continue
            if deleted.pop(name, after) != after:
                earlier = None  # Another note has had this name.
            if rename := renames.get((commit.parent, path)):
                earlier = dates.get(unicodedata.normalize("NFC", rename.old))
            if earlier and rename and rename.is_pure:
                dates[name] = earlier
            else:
                dates[name] = NoteDates(earlier.created if earlier else commit.date, commit.date)
    return CommitDates(dates)


def _commits(root: Path) -> Iterator[Commit]:
    """Yield the commits that change a vault, the newest first."""
    log = _ask(root, *_LOG, "--root", f"--format={_COMMIT}%aI %P", "--", ".")
    shallow = bool(log) and _ask(root, "rev-parse", "--is-shallow-repository") == "true"
    for commit in log.split(_COMMIT)[1:]:
        header, *fields = commit.split("\0")
        timestamp, _, parent = header.partition(" ")
        # A shallow clone's oldest commit seems to add every file, which says nothing about them.
        date = None if shallow and not parent else Date(datetime.fromisoformat(timestamp))
        yield Commit(parent, date, list(map(_change, fields[::2], fields[1::2])))


def _change(details: str, path: str) -> Change:
    _, _, before, after, status = details.split()
    return Change(VaultPath(path), "" if status == "A" else before, "" if status == "D" else after)


def _ask(root: Path, *arguments: str) -> str:
    try:
        return git(root, *arguments)
    except GitError:
        return ""
