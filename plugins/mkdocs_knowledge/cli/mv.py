"""`knowledge mv`"""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import completion, options
from mkdocs_knowledge.cli.console import (
    complain,
    print_json,
    print_lines,
    warn,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@click.argument("old", shell_complete=completion.files)
@click.argument("new", shell_complete=completion.files)
@options.dry_run_option
@options.default_option
@options.usual_options
def mv(
    old: str, new: str, dry_run: bool, project: "Project", contexts: tuple[str, ...], as_json: bool
) -> None:
    """Move or rename, and keep links and URLs working.

    OLD is a note, an attachment or a folder.
    """
    from mkdocs_knowledge.commands.moving import move_in_vault

    moved = move_in_vault(project.whole(), contexts, old, new, dry_run=dry_run)
    if as_json:
        print_json({**asdict(moved), "dry_run": dry_run})
    else:
        move, change = ("would move  ", "would change") if dry_run else ("moved  ", "changed")
        lines = [f"{change}  {path}  {moved.details(path)}".rstrip() for path in moved.changed]
        print_lines([f"{move}  {moved.old} -> {moved.new}", *lines])
    warn(*moved.warnings)
    cause = "was edited during the move, so it is left as it is. Check its links"
    complain(*(f"{path} {cause}." for path in moved.skipped))
    sys.exit(1 if moved.skipped else 0)
