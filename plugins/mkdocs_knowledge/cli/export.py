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
from mkdocs_knowledge.vault.log import log_problems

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
    from mkdocs_knowledge.sharing.bundle import make_bundle
    from mkdocs_knowledge.sharing.destination import Destination
    from mkdocs_knowledge.site.commands import survey_site
    from mkdocs_knowledge.site.invocation import Invocation

    destination = Destination(folder, project.docs)
    survey = survey_site(project, Invocation(contexts=contexts))
    survey.refuse_leaks()
    problems = log_problems(survey.problems)
    done = destination.update(make_bundle(survey))
    for path in done.blocked:
        cause = "is left out, because something that no export wrote is in its way"
        complain(f"{folder / path} {cause}. Move that away.")
    if as_json:
        found = [problem.as_json() for problem in problems]
        print_json({"folder": str(folder), **asdict(done), "problems": found})
    else:
        click.echo(
            f"Exported to {folder}. Notes: {done.notes:,}. Attachments: {done.attachments:,}."
        )
        click.echo(f"Files written: {done.written:,}. Removed: {done.removed:,}.")
    sys.exit(1 if done.blocked else 0)
