"""What the `knowledge` command asks of one run, beyond the settings in `mkdocs.yml`.

MkDocs makes the plugin itself, and reloads its settings at will, so this reaches the plugin as a
context variable. No setting can ask for private notes.
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from mkdocs_knowledge.paths import ROOT, VaultPath
from mkdocs_knowledge.project.options import Default
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.wiki.publication import Publication
from mkdocs_knowledge.workspace import Audience


@dataclass(frozen=True)
class OwnerPage:
    """A page that only a server with `--private` has."""

    url: str
    title: str
    render: Callable[[Project, Sequence[str], Callable[[VaultPath], str | None]], str]
    """From the project, its contexts that are served, and the address of each note, to HTML."""


@dataclass(frozen=True)
class Invocation:
    within: VaultPath = ROOT
    """The part of `docs_dir` that was named as the vault."""
    default: Default | None = None
    is_ours: bool = False
    """Whether the `knowledge` command runs MkDocs."""
    is_bare: bool = False
    """Whether the vault has no `mkdocs.yml` of its own."""
    contexts: tuple[str, ...] = ()
    audience: Audience = Audience.PUBLIC
    owner_page: OwnerPage | None = None
    live: bool = False
    """Our own server is running, with live reload."""
    preview: bool = False
    dry_run: bool = False
    """Stop once the wiki is linked, and write nothing."""
    copy_of: Path | None = None
    """The vault of which this is a passing copy. Its cache is read, and left as it is."""

    @property
    def private(self) -> bool:
        return self.audience is Audience.OWNER


class DryRunFinishedError(Exception):
    """Ends a dry run before it writes anything. MkDocs has no other way to stop a build."""

    def __init__(self, publication: Publication) -> None:
        super().__init__()
        self.publication = publication


INVOCATION = ContextVar("invocation", default=Invocation())  # noqa: B039 - it is frozen


def command_options() -> dict[str, Any]:
    """Return those of the running command. MkDocs tells plugins little of its own."""
    command = click.get_current_context(silent=True)
    return dict(command.params) if command else {}


def serves_live() -> bool:
    """Whether MkDocs will send `on_serve`. It does so only with live reload, after one build."""
    return INVOCATION.get().live or bool(command_options().get("livereload"))
