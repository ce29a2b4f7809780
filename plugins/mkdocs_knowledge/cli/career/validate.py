"""`knowledge career validate`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    print_json,
    print_lines,
    tell,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@options.usual_options
def validate(project: "Project", contexts: tuple[str, ...], as_json: bool) -> None:
    """Find mistakes in the entities.

    Those are missing and mistyped fields, wrong dates, duplicate ids and broken references.
    """
    from mkdocs_knowledge.career.store import open_store
    from mkdocs_knowledge.commands.formats import seen_from

    graph = open_store(project, contexts).filled_graph()
    if as_json:
        print_json([problem.as_json() for problem in graph.problems])
    elif graph.problems:
        here = Path.cwd().resolve()
        print_lines(str(seen_from(here, problem, project)) for problem in graph.problems)
    tell(f"Entities: {len(graph.files):,}. Mistakes: {len(graph.problems):,}.")
    sys.exit(1 if graph.problems else 0)
