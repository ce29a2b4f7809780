"""A project as it was in a git commit, unpacked beside the repository rather than in it."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path

from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project import obsidian
from mkdocs_knowledge.project.discovery import may_hold_defaults
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.storage.git import GitError, git, repository_of

_SUBMODULE = "160000"


def find_commit(project: Project, revision: str) -> str:
    repository = _repository(project)
    try:
        return git(
            repository, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        )
    except GitError:
        raise UsageError(
            f"The repository has no commit `{revision}`. If the clone is shallow, fetch it first."
        ) from None


@contextmanager
def project_at(project: Project, commit: str) -> Iterator[Project | None]:
    """None if there was no such site yet. The working folder moves along, for snippets' sake."""
    repository, here = _repository(project), Path.cwd().resolve()
    with tempfile.TemporaryDirectory() as scratch:
        vault = obsidian.find_vault(project.docs)
        top = vault if vault and repository.is_relative_to(vault) else repository
        top_copy = Path(scratch, top.name).resolve()
        copy = top_copy / repository.relative_to(top)
        _unpack(repository, commit, copy)
        if vault:
            _copy_untracked_settings(vault, repository, top_copy / vault.relative_to(top))
        there = copy / here.relative_to(repository) if here.is_relative_to(repository) else here
        with chdir(there if there.is_dir() else copy):
            yield _counterpart(project, copy / _home(project).relative_to(repository), copy)


def _counterpart(project: Project, home: Path, copy: Path) -> Project | None:
    if not home.is_dir():
        return None
    earlier = Project.find(home, project.default)
    if not project.settings:
        return earlier
    if not earlier.settings:
        return None
    if not earlier.docs.is_relative_to(copy):
        raise UsageError(f"`docs_dir` in {project.settings} must be a relative path.")
    return replace(earlier, within=project.within)


def _home(project: Project) -> Path:
    return (project.settings.parent if project.settings else project.docs).resolve()


def _repository(project: Project) -> Path:
    repository = repository_of(_home(project))
    if not project.docs.is_relative_to(repository):
        raise UsageError(f"{project.docs} is not in the git repository of {project.settings}.")
    return repository


def _copy_untracked_settings(vault: Path, repository: Path, copy: Path) -> None:
    """Give the copy the Obsidian vault's settings that no commit has, so both sides obey them."""
    (copy / obsidian.CONFIG_FOLDER).mkdir(parents=True, exist_ok=True)
    files = [vault / obsidian.CONFIG_FOLDER / name for name in obsidian.SETTINGS_FILES]
    for folder in (folder for folder in repository.parents if folder.is_relative_to(vault)):
        files += (file for file in folder.iterdir() if may_hold_defaults(file.name))
    for file in filter(Path.is_file, files):
        target = copy / file.relative_to(vault)
        is_tracked = file.is_relative_to(repository) and git(repository, "ls-files", str(file))
        if not is_tracked and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)


def _unpack(repository: Path, commit: str, copy: Path) -> None:
    """As a checkout would. `git archive` leaves out submodules and what is `export-ignore`."""
    copy.mkdir(parents=True, exist_ok=True)
    # With an index of its own, a committed file is not taken for one that git ignores.
    git(copy, "--git-dir=.git", "--work-tree=.", "init", "--template=")
    index, plain = copy / ".git/index", ("-c", "core.sparseCheckout=false")
    git(repository, *plain, "-c", "core.splitIndex=false", "read-tree", commit, index=index)
    git(repository, "checkout-index", "--all", f"--prefix={copy.as_posix()}/", index=index)
    for entry in git(repository, "ls-files", "--stage", "-z", index=index).split("\0"):
        details, _, path = entry.partition("\t")
        if details.startswith(_SUBMODULE) and (repository / path / ".git").exists():
            _unpack(repository / path, details.split()[1], copy / path)
