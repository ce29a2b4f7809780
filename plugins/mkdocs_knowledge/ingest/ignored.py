"""Tells which text git ignores, so that nothing that is made from it gets committed."""

import os
from pathlib import Path

from mkdocs_knowledge.ingest.homes import Home
from mkdocs_knowledge.paths import VaultPath, folder_of, folders_above, holds, join
from mkdocs_knowledge.project.discovery import GITIGNORE
from mkdocs_knowledge.vault.categories import INBOX
from mkdocs_knowledge.vault.privacy.gitignore import GitIgnore

UNTRACKED = f"{INBOX}/untracked"
"""The folder of a context that takes what is made from ignored files."""
IGNORE_ALL = b"# This folder holds text that git ignores elsewhere.\n*\n"

_ANY_NOTE = VaultPath("any note.md")


class Ignored:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._rules: dict[tuple[Path, str], GitIgnore] = {}
        # Nothing that is written into an ignored context is committed, so nothing needs care there.
        self._is_moot = bool(home.folder) and self._ignores(home.root, f"{home.folder}/")

    def path(self, path: str) -> bool:
        """Whether git ignores a path of the vault. That of a folder ends with a slash."""
        if holds(self._home.path(UNTRACKED), path):
            return True
        return not self._is_moot and self._ignores(self._home.root, path)

    def file(self, file: Path) -> bool:
        """Whether git ignores a file anywhere, or the target of a symbolic link."""
        return any(map(self._file, {file.parent.resolve() / file.name, file.resolve()}))

    def _file(self, file: Path) -> bool:
        root, ending = self._home.root, "/" if os.path.isdir(file) else ""
        if file.is_relative_to(root):
            return self.path(file.relative_to(root).as_posix() + ending)
        top, own = _repository(file.parent), _repository(root)
        if self._is_moot or not (top and own):
            return False
        # A repository of dotfiles ignores all of a home folder, which says nothing about one file.
        if top != own and self._ignores(top, _ANY_NOTE):
            return False
        return self._ignores(top, file.relative_to(top).as_posix() + ending)

    def _ignores(self, top: Path, path: str) -> bool:
        inner = VaultPath(path.rstrip("/"))
        if (key := (top, folder_of(inner))) not in self._rules:
            folders = {"", *folders_above(inner)}
            self._rules[key] = GitIgnore(top, (join(VaultPath(f), GITIGNORE) for f in folders))
        return self._rules[key].ignores(VaultPath(path))


def _repository(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
