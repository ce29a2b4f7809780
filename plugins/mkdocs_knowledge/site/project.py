"""Finds the `mkdocs.yml` that a vault must obey."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from mkdocs_knowledge.site.written import written_options, written_settings
from mkdocs_knowledge.vault.paths import ROOT, VaultPath
from mkdocs_knowledge.vault.problems import UsageError

SETTINGS_NAMES = ("properdocs.yml", "properdocs.yaml", "mkdocs.yml", "mkdocs.yaml")


@dataclass(frozen=True)
class Project:
    docs: Path
    """`docs_dir`, or the vault itself if there are no settings."""
    settings: Path | None = None
    within: VaultPath = ROOT
    """The part of `docs` that was asked for."""


def find_project(vault: Path | None) -> Project:
    """Without a vault, take that of the nearest `mkdocs.yml`, or else the current folder."""
    if vault is None:
        nearest = next(_settings_above(Path.cwd()), None)
        project = project_of(nearest) if nearest else Project(Path.cwd().resolve())
        if not project.docs.is_dir():
            raise UsageError(f"{nearest}: {project.docs} is not a folder. Correct `docs_dir`.")
        return project
    if not vault.is_dir():
        raise UsageError(f"{vault} is not a folder.")
    real = vault.resolve()
    # A site's settings may lie above the vault, above a link to it, or where the command is run.
    for start in (Path(os.path.abspath(vault)), real, Path.cwd()):
        for settings in _settings_above(start):
            docs = _docs(settings)
            if root := _among(docs, (real, *real.parents)):
                return Project(root, settings, VaultPath("/".join(real.relative_to(root).parts)))
            if settings.parent.resolve() == real and docs.is_dir():
                return Project(docs, settings)  # The site's folder was named for its notes.
            if real.is_relative_to(settings.parent.resolve()) and not docs.is_dir():
                _check_passed_over(settings, docs)
    return Project(real)


def project_of(settings: Path) -> Project:
    return Project(_docs(settings), settings)


def _among(docs: Path, folders: Iterable[Path]) -> Path | None:
    """Not by name: on macOS and Windows, `docs_dir` may be typed in another case."""
    return next(filter(docs.samefile, folders), None) if docs.is_dir() else None


def _check_passed_over(settings: Path, docs: Path) -> None:
    """A mistyped `docs_dir` must not free the vault from the settings that guard it."""
    written = written_settings(settings)
    if written_options(settings) or written.get("exclude_docs") or written.get("draft_docs"):
        raise UsageError(
            f"{settings}: there is no folder {docs.name!r}, so it is unclear whether these "
            "settings are for this vault. Correct `docs_dir`."
        )


def _settings_above(start: Path) -> Iterator[Path]:
    for folder in (start, *start.parents):
        yield from (file for name in SETTINGS_NAMES if os.path.isfile(file := folder / name))


def _docs(settings: Path) -> Path:
    return (settings.parent / str(written_settings(settings).get("docs_dir") or "docs")).resolve()
