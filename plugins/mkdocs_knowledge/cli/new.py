"""`knowledge new`"""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    print_json,
    print_text,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@click.argument("title", nargs=-1, required=True)
@click.option(
    "--category",
    default="",
    metavar="NAME",
    help="Chooses the template and the folder: meeting, decision, project, person, reference, "
    "link, or one of your own.",
)
@click.option("--folder", metavar="PATH", help="Default: that of the category, else inbox.")
@click.option("--template", metavar="NAME", help="Default: that of the category, else note.")
@click.option("--shareable", is_flag=True, help="Publish the note. Without this, it is private.")
@options.usual_options
def new(
    title: tuple[str, ...],
    category: str,
    folder: str | None,
    template: str | None,
    shareable: bool,
    project: "Project",
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Start a private note from a template.

    Its file's path is printed.
    """
    from mkdocs_knowledge.commands.creating import Wish, create_note

    scope = project.scope(contexts)
    wish = Wish(" ".join(title), category, folder, template, shareable)
    path = create_note(project.docs, scope, wish, datetime.now().astimezone())
    if as_json:
        print_json({"path": path, "file": str(project.docs / path), "shareable": shareable})
    else:
        print_text(str(project.docs / path))
