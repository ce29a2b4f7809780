"""Finds the settings that a vault must obey. Nothing else makes a `Scope`."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from mkdocs_knowledge.paths import ROOT, VaultPath, holds, join
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project import obsidian
from mkdocs_knowledge.project.config import place_of, plugin_options, read_config_file
from mkdocs_knowledge.project.discovery import discover
from mkdocs_knowledge.project.options import Default, Flavor, OptionError, Options, parse_options
from mkdocs_knowledge.project.patterns import find_mistyped
from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.project.validation import EXCLUSIONS

SETTINGS_NAMES = ("properdocs.yml", "properdocs.yaml", "mkdocs.yml", "mkdocs.yaml")


@dataclass(frozen=True)
class ProjectSettings:
    """What `mkdocs.yml` says about a vault."""

    options: Options = field(default_factory=Options)
    exclusions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The patterns of `exclude_docs` and `draft_docs`."""
    has_markdown_extensions: bool = False
    language: str = "en"
    encrypts: bool = False

    @property
    def flavor(self) -> Flavor:
        usual = Flavor.MKDOCS if self.has_markdown_extensions else Flavor.OBSIDIAN
        return Flavor(self.options.flavor or usual)


@dataclass(frozen=True)
class Project:
    docs: Path
    """`docs_dir`, or the vault itself if there are no settings."""
    settings: Path | None = None
    within: VaultPath = ROOT
    """The part of `docs` that was asked for."""
    default: Default | None = None
    """Overrides the option of this name."""

    @classmethod
    def find(cls, vault: Path | None, default: Default | None = None) -> "Project":
        """Return the project of a folder, or else the one in which the current folder lies."""
        project = cls.to_publish(vault, default)
        return project if vault or project.settings else replace(project.whole(), within=ROOT)

    @classmethod
    def to_publish(cls, vault: Path | None, default: Default | None = None) -> "Project":
        """Like `find`, but never more than the current folder unless `mkdocs.yml` says so."""
        return replace(_named(vault) if vault else _nearest(), default=default)

    @classmethod
    def of(cls, settings: Path) -> "Project":
        return cls(_docs(settings), settings)

    def found_again(self) -> "Project":
        """Return the project of the same folder. A `mkdocs.yml` may have come or gone since."""
        return Project.find(self.docs / self.within, self.default)

    def whole(self) -> "Project":
        """Return the Obsidian vault that holds this folder, unless a site makes it a vault."""
        root = None if self.settings else obsidian.find_vault(self.docs)
        if not root:
            return self
        within = join(_relative(self.docs, root), self.within).rstrip("/")
        return replace(self, docs=root, within=VaultPath(within))

    def read_settings(self) -> ProjectSettings:
        config: dict[str, Any] = read_config_file(self.settings) if self.settings else {}
        try:
            options = parse_options(plugin_options(config))
        except OptionError as error:
            raise UsageError(f"{place_of(f'{error.name}:', self.settings)}: {error}.") from None
        exclusions = {name: tuple(str(config.get(name) or "").splitlines()) for name in EXCLUSIONS}
        theme = config.get("theme")
        language = str((isinstance(theme, dict) and theme.get("language")) or "en")
        return ProjectSettings(
            options, exclusions, bool(config.get("markdown_extensions")), language
        )

    def contexts(self, settings: ProjectSettings | None = None) -> dict[str, VaultPath]:
        """Return the folder of each context."""
        written = (settings or self.read_settings()).options.contexts
        folders = {name: _context_folder(name, path) for name, path in written.items()}
        for name, folder in folders.items():
            # Were it misspelt, its notes would count as those of the context around it.
            is_nested = sum(holds(other, folder) for other in folders.values()) > 1
            if is_nested and not (self.docs / folder).is_dir():
                raise UsageError(f"The folder of the context `{name}`, {folder}, does not exist.")
        return folders

    def scope(self, contexts: Sequence[str] = (), settings: ProjectSettings | None = None) -> Scope:
        """Return the rules that say which files exist for a command, and which are private.

        `contexts` override the option. The plugin passes the `settings` as MkDocs has them.
        """
        settings = settings or self.read_settings()
        options, default = settings.options, self.default or settings.options.default
        vault = obsidian.find_vault(self.docs)
        is_obsidian = settings.flavor is Flavor.OBSIDIAN
        scope = Scope(
            default=default,
            is_obsidian=is_obsidian,
            contexts=self.contexts(settings),
            chosen=tuple(sorted(set(contexts or options.published_contexts))),
            within=self.within,
            exclusions={name: lines for name, lines in settings.exclusions.items() if lines},
            include=(*options.include, *(() if is_obsidian else _taken_back(settings))),
            prefix=_relative(self.docs, vault or self.docs),
            is_root=bool(self.settings or vault),
            obsidian=obsidian.read_rules(vault or self.docs),
            hides_names=not options.private_names,
            encrypts=settings.encrypts,
            site_folder=None
            if is_obsidian or not self.settings
            else self.settings.resolve().parent,
        )
        self._check_exclusions(scope)
        return scope

    def _check_exclusions(self, scope: Scope) -> None:
        paths = cache(lambda: [file.path for file in discover(self.docs, scope.include)])
        for name, patterns in scope.exclusions.items():
            if mistyped := find_mistyped(patterns, self.docs, paths):
                typed, meant = mistyped
                raise UsageError(
                    f"{place_of(typed, self.settings)}: as it is typed, the pattern `{typed}` of "
                    f"`{name}` matches nothing. Write `{meant}`, on a line of its own and indented "
                    "like the first."
                )


def _taken_back(settings: ProjectSettings) -> Iterator[str]:
    """Yield the patterns by which `exclude_docs` has MkDocs publish dot-files."""
    lines = map(str.strip, settings.exclusions.get("exclude_docs", ()))
    return (line[1:] for line in lines if line.startswith("!") and "/." in f"/{line[1:]}")


def _nearest() -> Project:
    settings = next(_settings_above(Path.cwd()), None)
    project = Project.of(settings) if settings else Project(Path.cwd().resolve())
    if not project.docs.is_dir():
        raise UsageError(f"{settings}: {project.docs} is not a folder. Correct `docs_dir`.")
    return project


def _named(vault: Path) -> Project:
    if not vault.is_dir():
        raise UsageError(f"{vault} is not a folder.")
    real = vault.resolve()
    # A site's settings may lie above the vault, above a link to it, or where the command is run.
    for start in (Path(os.path.abspath(vault)), real, Path.cwd()):
        for settings in _settings_above(start):
            docs = _docs(settings)
            if root := _among(docs, (real, *real.parents)):
                return Project(root, settings, _relative(real, root))
            if settings.parent.resolve() == real and docs.is_dir():
                return Project(docs, settings)  # The site's folder was named for its notes.
            if real.is_relative_to(settings.parent.resolve()) and not docs.is_dir():
                _check_passed_over(settings, docs)
    return Project(real)


def _relative(folder: Path, root: Path) -> VaultPath:
    return VaultPath("/".join(folder.relative_to(root).parts))


def _among(docs: Path, folders: Iterable[Path]) -> Path | None:
    """Not by name: on macOS and Windows, `docs_dir` may be typed in another case."""
    return next(filter(docs.samefile, folders), None) if docs.is_dir() else None


def _check_passed_over(settings: Path, docs: Path) -> None:
    """A mistyped `docs_dir` must not free the vault from the settings that guard it."""
    if _withholds_notes(settings):
        raise UsageError(
            f"{settings}: there is no folder {docs.name!r}, so it is unclear whether these "
            "settings are for this vault. Correct `docs_dir`."
        )


def _withholds_notes(settings: Path) -> bool:
    config = read_config_file(settings)
    return bool(plugin_options(config)) or any(map(config.get, EXCLUSIONS))


def _settings_above(start: Path) -> Iterator[Path]:
    for folder in (start, *start.parents):
        found = [file for name in SETTINGS_NAMES if os.path.isfile(file := folder / name)]
        from_notepad = folder / "mkdocs.yml.txt"
        if not found and os.path.isfile(from_notepad) and _withholds_notes(from_notepad):
            raise UsageError(f"{from_notepad} would be ignored. Rename it to mkdocs.yml.")
        yield from found


def _docs(settings: Path) -> Path:
    return (settings.parent / str(read_config_file(settings).get("docs_dir") or "docs")).resolve()


def _context_folder(context: str, path: str) -> VaultPath:
    names = [name for name in path.replace("\\", "/").split("/") if name not in ("", ".")]
    if ".." in names:
        raise UsageError(f"The folder of the context `{context}` must lie inside `docs_dir`.")
    return VaultPath("/".join(names))
