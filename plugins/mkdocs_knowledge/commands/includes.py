"""Keeps a move from breaking a snippet, whose path is no link and so is not rewritten."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mkdocs_knowledge.commands.move import Move
from mkdocs_knowledge.markup.engines import MkDocsEngine
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.vault.notes import Note
from mkdocs_knowledge.wiki.documents import parse_note
from mkdocs_knowledge.wiki.snippets import may_include
from mkdocs_knowledge.workspace import Workspace


def check_snippets(workspace: Workspace, notes: Iterable[Note], move: Move) -> None:
    root = workspace.root
    for note in filter(workspace.publication.loader.engines.may_have_snippets, notes):
        for file in _included_by(note, workspace):
            if file.is_relative_to(root / move.old):
                path = file.relative_to(root).as_posix()
                raise UsageError(
                    f"{note.path} includes {path} as a snippet, which would break. "
                    "Write the new path there first, or move it by hand."
                )


def _included_by(note: Note, workspace: Workspace) -> list[Path]:
    """Asked of the extension itself, which knows its syntax, its folders and nested snippets."""
    engine, root, files = workspace.publication.loader.engines.engine(note), workspace.root, []

    def record(snippet: str) -> bool:
        files.append(Path(snippet).resolve())
        return may_include(root, workspace.vault, snippet)

    if isinstance(engine, MkDocsEngine):
        parse_note(note, replace(engine, may_include=record))
    return files
