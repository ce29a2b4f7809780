"""`knowledge tasks`"""

from dataclasses import asdict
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
@click.option("--assignee", default="", metavar="NAME", help="List only this person's.")
@options.shareable_option
@options.default_option
@options.usual_options
def tasks(
    assignee: str, shareable: bool, project: "Project", contexts: tuple[str, ...], as_json: bool
) -> None:
    """List the open action items, the most urgent first."""
    from mkdocs_knowledge.contexts import find_contexts
    from mkdocs_knowledge.ingest.tasks import list_tasks

    homes, published = find_contexts(project, contexts), None
    if shareable:
        from mkdocs_knowledge.workspace import Workspace

        chosen = tuple(name for home in homes for name in home.scope.chosen)
        published = Workspace(project, contexts=chosen).wiki.listed
    found = list_tasks(homes, assignee, published)
    if as_json:
        print_json([asdict(task) for task in found])
    else:
        print_lines(map(str, found), otherwise="No action item is open.")
