"""`knowledge career schemas`"""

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
@options.usual_options
def schemas(project: "Project", contexts: tuple[str, ...], as_json: bool) -> None:
    """Write JSON Schemas for editors to kb/.schemas/."""
    from mkdocs_knowledge.career.models import MODELS
    from mkdocs_knowledge.career.store import open_store

    paths = list(map(open_store(project, contexts).write_schema, MODELS))
    if as_json:
        print_json(dict(zip(MODELS, paths, strict=True)))
    else:
        print_lines(paths)
