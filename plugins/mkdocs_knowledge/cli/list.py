"""`knowledge list`"""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    harmless,
    print_json,
    tell,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command("list")
@options.default_option
@options.usual_options
def list_files(project: "Project", contexts: tuple[str, ...], as_json: bool) -> None:
    """Say for each file whether it is published, and why."""
    from mkdocs_knowledge.commands.listing import inventory
    from mkdocs_knowledge.workspace import Workspace

    items = inventory(Workspace(project, contexts=contexts))
    if as_json:
        print_json([asdict(item) for item in items])
        return
    for item in items:
        verdict = click.style("published", fg="green") if item.shareable else "withheld "
        reason = click.style(f"({harmless(item.reason)})", dim=True)
        click.echo(f"{verdict}  {harmless(item.path)}  {reason}")
    if not items:
        tell("The vault has no files.")
