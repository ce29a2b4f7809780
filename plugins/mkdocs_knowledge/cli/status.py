"""`knowledge status`"""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    print_json,
    print_lines,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@options.default_option
@options.usual_options
def status(project: "Project", contexts: tuple[str, ...], as_json: bool) -> None:
    """Count the notes, and say what needs attention."""
    from mkdocs_knowledge.commands.status import vault_status
    from mkdocs_knowledge.contexts import find_contexts
    from mkdocs_knowledge.ingest.status import ingest_status
    from mkdocs_knowledge.problems import log_is_public
    from mkdocs_knowledge.workspace import Workspace

    workspace = Workspace(project, contexts=contexts)
    found = vault_status(project, workspace, discreet=log_is_public())
    intake = ingest_status(
        find_contexts(project, sorted(workspace.scope.chosen)), discreet=log_is_public()
    )
    found = replace(found, attention=found.attention + intake.attention)
    if as_json:
        print_json(asdict(intake) | asdict(found))
    else:
        print_lines([*found.lines(), *intake.lines()])
