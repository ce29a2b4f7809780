"""Commits the files that we wrote, and leaves all else as it is, staged or not."""

import shutil
import tempfile
from collections.abc import Iterable, Set
from contextlib import suppress
from pathlib import Path

from mkdocs_knowledge.storage.git import GitError, git, repository_of
from mkdocs_knowledge.text.cleaning import one_line

_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_ADD = ("update-index", "--add", "--remove", "-z", "--stdin")  # `add` is quadratic in its paths.


def commit_message(context: str, action: str, count: int, source: str) -> str:
    return f"knowledge({one_line(context)}): {action} {count} artifacts from {one_line(source)}"


class Repository:
    """A git repository, with its status from before the run."""

    def __init__(self, top: Path, folder: Path) -> None:
        self._top, self._folder = top, folder
        self._before = self._status()

    @classmethod
    def holding(cls, folder: Path) -> "Repository | None":
        """Return the repository that holds a folder, or None."""
        try:
            return cls(repository_of(folder), folder)
        except GitError:
            return None

    def changed(self, paths: Iterable[str], wholly_ours: Set[str]) -> list[str]:
        """Return the paths to commit. One with earlier uncommitted work must be all ours."""
        now = self._status()
        return [
            path
            for path in sorted(paths)
            if (name := self._name(path)) in now
            and (name not in self._before or (path in wholly_ours and self._is_unstaged(name)))
        ]

    def commit(self, paths: Iterable[str], message: str) -> str:
        """Commit only these paths, and return the commit's id."""
        if any(self._own_file(name).exists() for name in _UNFINISHED):
            raise GitError(self._top, "a merge or a rebase is under way")
        self._commit("".join(f"{self._name(path)}\0" for path in paths), message)
        return git(self._top, "rev-parse", "--short", "HEAD")

    def _commit(self, names: str, message: str) -> None:
        # Staged first: else a kill after the commit would leave their deletion staged.
        with tempfile.TemporaryDirectory() as scratch:
            index = Path(scratch, "index")
            git(self._top, *_ADD, given=names)
            try:
                shutil.copy2(self._own_file("index"), index)  # Spares reading every file again.
                git(self._top, "read-tree", "--reset", self._head(), index=index)
                git(self._top, *_ADD, given=names, index=index)
                git(self._top, "commit", "--quiet", "--file=-", given=message, index=index)
            except GitError:
                with suppress(GitError):
                    unstage = ("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
                    git(self._top, *unstage, given=names)
                raise

    def _head(self) -> str:
        try:
            return git(self._top, "rev-parse", "--verify", "HEAD")
        except GitError:
            return git(self._top, "mktree")  # There is no commit yet.

    def _status(self) -> dict[str, str]:
        """Return git's status by path. It lacks ignored files, which are so never committed."""
        listing = git(self._folder, "status", "--porcelain", "-z", "-uall", "--no-renames", ".")
        return {entry[3:]: entry[:2] for entry in listing.split("\0") if entry}

    def _is_unstaged(self, name: str) -> bool:
        return self._before[name][0] in " ?"

    def _name(self, path: str) -> str:
        return "/".join((*self._folder.relative_to(self._top).parts, path))

    def _own_file(self, name: str) -> Path:
        return self._top / git(self._top, "rev-parse", "--git-path", name)
