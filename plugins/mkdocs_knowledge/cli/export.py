"""`knowledge export`"""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    complain,
    print_json,
)
from mkdocs_knowledge.problems import log_problems

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@options.publishing_options
@options.verbose_option
def export(folder: Path, project: "Project", contexts: tuple[str, ...], as_json: bool) -> None:
    """Copy the shareable notes and their attachments to DIR.

    Nothing private is left in them.
    """
    from mkdocs_knowledge.commands.sharing.bundle import make_bundle
    from mkdocs_knowledge.commands.sharing.destination import open_destination
    from mkdocs_knowledge.workspace import Workspace

    with open_destination(folder, project.docs) as destination:
        workspace = Workspace(project, contexts=contexts)
        workspace.publication.refuse_leaks()
        problems = log_problems(workspace.publication.problems)
        bundle = make_bundle(workspace)
        done = destination.put(bundle.files(), bundle.entries)
    errors = list(done.errors(folder))
    complain(*errors)
    notes = len(bundle.notes.keys() - done.blocked)
    attachments = len(bundle.attachments.keys() - done.blocked)
    if as_json:
        counts = {"notes": notes, "attachments": attachments}
        found = [problem.as_json() for problem in problems]
        print_json({"folder": str(folder), **counts, **asdict(done), "problems": found})
    else:
        click.echo(f"Exported to {folder}. Notes: {notes:,}. Attachments: {attachments:,}.")
        click.echo(f"Files written: {done.written:,}. Removed: {done.removed:,}.")
    sys.exit(1 if errors else 0)
