"""`knowledge mv`"""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import harmless, print_json, show_log


@click.command()
@click.argument("old")
@click.argument("new")
@click.option("-n", "--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@options.vault_option
@options.context_option
@options.json_option
def mv(
    old: str, new: str, dry_run: bool, vault: Path | None, contexts: tuple[str, ...], as_json: bool
) -> None:
    """Move or rename a note, an attachment or a folder, and keep every link and URL working."""
    from mkdocs_knowledge.editing.moving import move_in_vault
    from mkdocs_knowledge.site.invocation import Invocation
    from mkdocs_knowledge.site.project import find_project

    show_log(verbose=False)
    invocation = Invocation(contexts=contexts)
    moved = move_in_vault(find_project(vault), invocation, old, new, dry_run=dry_run)
    if as_json:
        print_json({**asdict(moved), "dry_run": dry_run})
    else:
        move, change = ("would move  ", "would change") if dry_run else ("moved  ", "changed")
        lines = [f"{change}  {path}  {moved.details(path)}".rstrip() for path in moved.changed]
        click.echo(
            "\n".join(map(harmless, [f"{move}  {moved.old} -> {moved.new}", *lines])).encode()
        )
    for warning in moved.warnings:
        click.echo(f"warning: {harmless(warning)}", err=True)
    for path in moved.skipped:
        cause = "was edited during the move, so it is left as it is. Check its links"
        click.echo(f"error: {harmless(path)} {cause}.", err=True)
    sys.exit(1 if moved.skipped else 0)
