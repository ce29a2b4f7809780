"""`knowledge list`"""

from dataclasses import asdict
from pathlib import Path

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    harmless,
    print_json,
    tell,
)


@click.command("list")
@options.usual_options
def list_files(vault: Path | None, contexts: tuple[str, ...], as_json: bool) -> None:
    """Say for each file whether it is published, and why."""
    from mkdocs_knowledge.site.commands import survey_site
    from mkdocs_knowledge.site.inventory import inventory
    from mkdocs_knowledge.site.invocation import Invocation
    from mkdocs_knowledge.site.project import find_project

    items = inventory(survey_site(find_project(vault), Invocation(contexts=contexts)))
    if as_json:
        print_json([asdict(item) for item in items])
        return
    for item in items:
        verdict = click.style("published", fg="green") if item.shareable else "withheld "
        reason = click.style(f"({harmless(item.reason)})", dim=True)
        click.echo(f"{verdict}  {harmless(item.path)}  {reason}")
    if not items:
        tell("The vault has no files.")
