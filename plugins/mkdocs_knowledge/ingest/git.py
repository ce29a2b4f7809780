"""Commits the files that we wrote, and leaves all else as it is, staged or not."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Set
from contextlib import suppress
from pathlib import Path

from mkdocs_knowledge.ingest.naming import one_line

_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_ADD = ("update-index", "--add", "--remove", "-z", "--stdin")  # `add` is quadratic in its paths.
_PATIENCE = 600  # In seconds, for hooks.


class GitError(Exception):
    pass


def commit_message(context: str, action: str, count: int, source: str) -> str:
    return f"knowledge({one_line(context)}): {action} {count} artifacts from {one_line(source)}"


class Repository:
    def __init__(self, top: Path, folder: Path) -> None:
        self._top, self._folder = top, folder
        self._before = self._status()

    @classmethod
    def holding(cls, folder: Path) -> "Repository | None":
        try:
            return cls(Path(_git(folder, "rev-parse", "--show-toplevel")).resolve(), folder)
        except GitError:
            return None

    def changed(self, paths: Iterable[str], wholly_ours: Set[str]) -> list[str]:
        """A file with uncommitted work from before the run is left out, unless it is all ours."""
        now = self._status()
        return [
            path
            for path in sorted(paths)
            if (name := self._name(path)) in now
            and (name not in self._before or (path in wholly_ours and self._is_unstaged(name)))
        ]

    def commit(self, paths: Iterable[str], message: str) -> str:
        """Returns the commit's id."""
        if any(self._own_file(name).exists() for name in _UNFINISHED):
            raise GitError("a merge or a rebase is under way")
        self._commit("".join(f"{self._name(path)}\0" for path in paths), message)
        return _git(self._top, "rev-parse", "--short", "HEAD")

    def _commit(self, names: str, message: str) -> None:
        # Staged first: else a kill after the commit would leave their deletion staged.
        with tempfile.TemporaryDirectory() as scratch:
            index = Path(scratch, "index")
            _git(self._top, *_ADD, given=names)
            try:
                shutil.copy2(self._own_file("index"), index)  # Spares reading every file again.
                _git(self._top, "read-tree", "--reset", self._head(), index=index)
                _git(self._top, *_ADD, given=names, index=index)
                _git(self._top, "commit", "--quiet", "--file=-", given=message, index=index)
            except GitError:
                with suppress(GitError):
                    unstage = ("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
                    _git(self._top, *unstage, given=names)
                raise

    def _head(self) -> str:
        try:
            return _git(self._top, "rev-parse", "--verify", "HEAD")
        except GitError:
            return _git(self._top, "mktree")  # There is no commit yet.

    def _status(self) -> dict[str, str]:
        """Ignored files are not in it, and so are never committed."""
        listing = _git(self._folder, "status", "--porcelain", "-z", "-uall", "--no-renames", ".")
        return {entry[3:]: entry[:2] for entry in listing.split("\0") if entry}

    def _is_unstaged(self, name: str) -> bool:
        return self._before[name][0] in " ?"

    def _name(self, path: str) -> str:
        return "/".join((*self._folder.relative_to(self._top).parts, path))

    def _own_file(self, name: str) -> Path:
        return self._top / _git(self._top, "rev-parse", "--git-path", name)


def _git(folder: Path, *arguments: str, given: str = "", index: Path | None = None) -> str:
    environment = os.environ | {"GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0"}
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env=environment | ({"GIT_INDEX_FILE": str(index)} if index else {}),
            input=os.fsencode(given),
            capture_output=True,
            timeout=_PATIENCE,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(f"git did not run ({error})") from None
    if done.returncode:
        said = os.fsdecode(done.stderr or done.stdout).strip().rpartition("\n")[2]
        raise GitError(said or f"`git {arguments[0]}` failed")
    return os.fsdecode(done.stdout).removesuffix("\n")
