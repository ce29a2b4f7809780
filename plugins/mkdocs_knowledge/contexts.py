"""Chooses the context that a command works in, and checks the paths that it writes there."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_knowledge.paths import ROOT, VaultPath, fold, folder_of, folders_above, holds, join
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.discovery import GITIGNORE
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.project.scope import Scope, context_holding
from mkdocs_knowledge.vault.notes import INBOX
from mkdocs_knowledge.vault.privacy.places import GitIgnore

if TYPE_CHECKING:
    from mkdocs_knowledge.storage.cache import Cache
    from mkdocs_knowledge.workspace import Workspace


WITHOUT_CONTEXTS = "default"

UNTRACKED = f"{INBOX}/untracked"
"""The folder of a context that takes what is made from ignored files."""
IGNORE_ALL = b"# This folder holds text that git ignores elsewhere.\n*\n"

_ANY_NOTE = VaultPath("any note.md")


@dataclass(frozen=True)
class Context:
    """One context of a vault, or the whole vault if it has none."""

    project: Project
    name: str
    folder: VaultPath
    scope: Scope

    @property
    def root(self) -> Path:
        """The vault's root, from which every `VaultPath` starts."""
        return self.project.docs

    def open(self) -> "Workspace":
        """Return a workspace with this context's notes, the private ones too."""
        from mkdocs_knowledge.workspace import Audience, Workspace  # `capture` needs none.

        scope, project = self.scope, replace(self.project, within=self.scope.within)
        return Workspace(project, Audience.OWNER, scope.chosen, keeps_excluded=scope.keeps_excluded)

    def cache(self, name: str) -> "Cache":
        """Return a store that is the same for every command in this context."""
        from mkdocs_knowledge.storage.cache import Cache  # `capture` needs none.

        return Cache(name, str(self.root), self.name)

    def path(self, name: str) -> VaultPath:
        """Return the vault path of a name that is relative to this context's folder."""
        return join(self.folder, name)

    def file(self, name: str) -> Path:
        return self.root / self.path(name)

    def owns(self, path: VaultPath) -> bool:
        """Whether a path, with its symbolic links followed, lies here and in no inner context."""
        real = (self.root / path).resolve()
        if not real.is_relative_to(self.root):
            return False
        inside = VaultPath(real.relative_to(self.root).as_posix())
        return not self.scope.contexts or self.scope.context_of(inside) == self.name

    def place(self, name: str) -> VaultPath:
        """Return the vault path to write `name` to. Raises OSError if it leaves the context."""
        return self.checked(self.path(name))

    def checked(self, path: VaultPath) -> VaultPath:
        """Return a vault path unchanged. Raises OSError if it leaves the context."""
        if not self.owns(path):
            raise PermissionError(0, "it leads out of the context's folder", path)
        return path

    def in_inbox(self, path: VaultPath) -> bool:
        return holds(self.path(INBOX), path)


def find_contexts(project: Project, named: Sequence[str]) -> list[Context]:
    """Return the named contexts, else that of the working folder, else those of the site."""
    settings = project.read_settings()
    folders = project.contexts(settings)
    chosen = project.scope(named or _implied(project, folders), settings)
    # What a site excludes still has its records, its inbox and its entities.
    scope = replace(chosen, within=ROOT, keeps_excluded=True)
    if not folders:
        return [Context(project, WITHOUT_CONTEXTS, ROOT, scope)]
    return [
        Context(project, name, folders[name], replace(scope, chosen=(name,)))
        for name in dict.fromkeys(named or scope.chosen or folders)
    ]


def find_context(project: Project, named: Sequence[str]) -> Context:
    """Return the one context that `find_contexts` gives. Raises UsageError for several."""
    first, *others = find_contexts(project, named)
    if others:
        raise UsageError("This goes into one context. Name it with `--context`.")
    return first


def context_in(project: Project, scope: Scope) -> Context:
    """Return the scope's one context, with the site's exclusions. Raises UsageError for several."""
    name = scope.context_of(folder := scope.home_folder())
    if not holds(scope.within, folder):
        raise UsageError(f"{scope.within} is not in the context `{name}`. Name its `--context`.")
    return Context(project, name or WITHOUT_CONTEXTS, scope.contexts[name] if name else ROOT, scope)


def context_at(path: VaultPath, folders: Mapping[str, VaultPath]) -> str | None:
    """Return the innermost context that holds a path, else the only one in its top folder."""
    if holding := context_holding(path, folders):
        return holding
    top = fold(path).partition("/")[0]
    beside = [name for name, folder in folders.items() if top and holds(top, folder)]
    return beside[0] if len(beside) == 1 else None


def _implied(project: Project, folders: Mapping[str, VaultPath]) -> list[str]:
    here = project.docs / project.within if project.within else Path.cwd().resolve()
    if not here.is_relative_to(project.docs):
        return []
    path = VaultPath("/".join(here.relative_to(project.docs).parts))
    return [name] if (name := context_at(path, folders)) else []


class IgnoredPaths:
    """Tells what git ignores, so that nothing that is made from such a file is committed."""

    def __init__(self, home: Context) -> None:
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
