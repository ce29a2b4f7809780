"""`knowledge related`"""

import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import completion, options, searching
from mkdocs_knowledge.cli.console import (
    print_json,
    tell,
)
from mkdocs_knowledge.search.service.modes import Mode

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@click.argument("note", shell_complete=completion.files)
@searching.likeness_option
@searching.limit_option
@options.shareable_option
@options.default_option
@options.usual_options
def related(
    note: str,
    project: "Project",
    contexts: tuple[str, ...],
    mode: Mode | None,
    limit: int,
    shareable: bool,
    as_json: bool,
) -> None:
    """List the notes that are most like NOTE.

    NOTE is a path, or any name that a wiki-link could use.
    """
    from mkdocs_knowledge.search.service.finder import Finder

    finder = Finder(project, contexts=contexts, shareable=shareable)
    found = finder.related(Path(note) if os.path.isfile(note) else note, mode=mode, limit=limit)
    if as_json:
        print_json([asdict(each) for each in found])
        return
    for each in found:
        searching.print_note(each.path, each.title, each.summary, private=each.private)
    if not found:
        tell("No note is like it.")
