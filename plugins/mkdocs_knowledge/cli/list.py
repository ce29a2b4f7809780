"""`knowledge list`"""

from dataclasses import asdict
from pathlib import Path

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import print_json, show_log


@click.command("list")
@options.vault_option
@options.context_option
@options.json_option
def list_files(vault: Path | None, contexts: tuple[str, ...], as_json: bool) -> None:
    """Say for each file whether it is published, and why."""
    from mkdocs_knowledge.site.commands import survey_site
    from mkdocs_knowledge.site.inventory import inventory
    from mkdocs_knowledge.site.invocation import Invocation
    from mkdocs_knowledge.site.project import find_project

    show_log(verbose=False)
    items = inventory(survey_site(find_project(vault), Invocation(contexts=contexts)))
    if as_json:
        print_json([asdict(item) for item in items])
        return
    for item in items:
        verdict = click.style("published", fg="green") if item.shareable else "withheld "
        click.echo(f"{verdict}  {item.path}  {click.style(f'({item.reason})', dim=True)}")
