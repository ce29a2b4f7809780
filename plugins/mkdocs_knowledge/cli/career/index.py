"""`knowledge career index`"""

import sys
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    complain,
    print_json,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@click.option("--check", is_flag=True, help="Write nothing, and fail if it is out of date.")
@options.usual_options
def index(check: bool, project: "Project", contexts: tuple[str, ...], as_json: bool) -> None:
    """Write kb/graph-index.yaml, with every entity and relation."""
    from mkdocs_knowledge.career.index import INDEX
    from mkdocs_knowledge.career.store import open_store

    store = open_store(project, contexts)
    graph, path = store.filled_graph(), store.home.path(INDEX)
    was_current = store.index_is_current() if check else not store.write_index()
    left_out = len(graph.files) - len(graph.entities)
    if as_json:
        counts = {"entities": len(graph.entities), "left_out": left_out}
        print_json({"path": path, "was_current": was_current, **counts})
    elif was_current:
        click.echo(f"{path} is up to date.")
    else:
        click.echo(
            f"{path} is out of date. Run this without --check." if check else f"Wrote {path}."
        )
    if left_out:
        complain(
            f"Left out for their mistakes: {left_out:,}. `knowledge career validate` lists them."
        )
    sys.exit(1 if left_out or (check and not was_current) else 0)
