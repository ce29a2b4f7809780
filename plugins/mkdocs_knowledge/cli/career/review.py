"""`knowledge career review`"""

import sys
from datetime import date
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

_SHOWN = 10


@click.command()
@click.argument("person", required=False)
@click.option("--all", "everything", is_flag=True, help=f"List more than {_SHOWN} of each kind.")
@click.option(
    "--accept",
    "accepted",
    multiple=True,
    metavar="ID",
    help="First add the suggested relation with this id. May be repeated.",
)
@options.usual_options
def review(
    person: str | None,
    everything: bool,
    accepted: tuple[str, ...],
    project: "Project",
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Say what is thin or stale, and what to do next.

    It scores each profile, and suggests relations and an interview.
    """
    from mkdocs_knowledge.career.reviews.review import accept, review
    from mkdocs_knowledge.career.reviews.wording import review_lines
    from mkdocs_knowledge.career.store import open_store

    store = open_store(project, contexts)
    store.filled_graph()
    for path in accept(store, accepted) if accepted else ():
        tell(f"Saved {path}")
    found = review(store, person, date.today())
    if as_json:
        print_json(found.as_json())
    else:
        print_lines(review_lines(found, None if everything else _SHOWN))
    sys.exit(1 if found.problems else 0)
