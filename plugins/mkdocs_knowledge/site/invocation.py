"""What the `knowledge` command asks of one run, beyond the settings in `mkdocs.yml`.

MkDocs makes the plugin itself, and reloads its settings at will, so this reaches the plugin as a
context variable. No setting can ask for private notes.
"""

from contextvars import ContextVar
from dataclasses import dataclass

from mkdocs_knowledge.vault.paths import ROOT, VaultPath


@dataclass(frozen=True)
class Invocation:
    within: VaultPath = ROOT
    """The part of `docs_dir` that was named as the vault."""
    contexts: tuple[str, ...] = ()
    private: bool = False
    preview: bool = False
    survey: bool = False
    """Stop once the wiki is linked, and write nothing."""


INVOCATION = ContextVar("invocation", default=Invocation())  # noqa: B039 - it is frozen
