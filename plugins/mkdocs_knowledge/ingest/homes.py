"""Routing: which context takes what comes in, and which of its folders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_knowledge.paths import ROOT, VaultPath, fold, holds, join
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.project.scope import Scope, context_holding
from mkdocs_knowledge.vault.categories import CATEGORY_FOLDERS, INBOX

FOLDERS = {c: folder for c, folder in CATEGORY_FOLDERS.items() if c != "person"} | {INBOX: INBOX}
"""By category. No import is filed as a person."""

if TYPE_CHECKING:
    from mkdocs_knowledge.workspace import Workspace

WITHOUT_CONTEXTS = "default"


@dataclass(frozen=True)
class Home:
    """A context, or a whole vault that has none."""

    project: Project
    name: str
    folder: VaultPath
    scope: Scope

    @property
    def root(self) -> Path:
        """The vault's, from which every `VaultPath` starts."""
        return self.project.docs

    def open(self) -> "Workspace":
        """Return its notes as their owner has them."""
        from mkdocs_knowledge.workspace import Audience, Workspace  # `capture` needs none.

        scope, project = self.scope, replace(self.project, within=self.scope.within)
        return Workspace(project, Audience.OWNER, scope.chosen, keeps_excluded=scope.keeps_excluded)

    def path(self, name: str) -> VaultPath:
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
        """The path of something to write. Raises OSError if it would end up elsewhere."""
        return self.checked(self.path(name))

    def checked(self, path: VaultPath) -> VaultPath:
        """The same for a path from the vault's root."""
        if not self.owns(path):
            raise PermissionError(0, "it leads out of the context's folder", path)
        return path

    def in_inbox(self, path: VaultPath) -> bool:
        return holds(self.path(INBOX), path)


def folder_for(category: str) -> str:
    return FOLDERS.get(category, INBOX)


def find_homes(project: Project, named: Sequence[str]) -> list[Home]:
    """The contexts that are named, else that of the working folder, else those of the site."""
    settings = project.read_settings()
    folders = project.contexts(settings)
    chosen = project.scope(named or _implied(project, folders), settings)
    # What a site excludes still has its records, its inbox and its entities.
    scope = replace(chosen, within=ROOT, keeps_excluded=True)
    if not folders:
        return [Home(project, WITHOUT_CONTEXTS, ROOT, scope)]
    return [
        Home(project, name, folders[name], replace(scope, chosen=(name,)))
        for name in dict.fromkeys(named or scope.chosen or folders)
    ]


def find_home(project: Project, named: Sequence[str]) -> Home:
    first, *others = find_homes(project, named)
    if others:
        raise UsageError("This goes into one context. Name it with `--context`.")
    return first


def home_in(project: Project, scope: Scope) -> Home:
    """The scope's one context, with the site's exclusions. Raises UsageError if it has several."""
    name = scope.context_of(folder := scope.home_folder())
    if not holds(scope.within, folder):
        raise UsageError(f"{scope.within} is not in the context `{name}`. Name its `--context`.")
    return Home(project, name or WITHOUT_CONTEXTS, scope.contexts[name] if name else ROOT, scope)


def context_at(path: VaultPath, folders: Mapping[str, VaultPath]) -> str | None:
    """The innermost context that holds a path, else the only one in its top-level folder."""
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
