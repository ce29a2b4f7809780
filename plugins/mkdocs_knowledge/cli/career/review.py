"""`knowledge career review`"""

import sys
from datetime import date
from pathlib import Path

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import harmless, print_json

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
@options.vault_option
@options.context_option
@options.json_option
def review(
    person: str | None,
    everything: bool,
    accepted: tuple[str, ...],
    vault: Path | None,
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Score completeness, rank what is thin or stale, and suggest relations and an interview."""
    from mkdocs_knowledge.career.reviews.review import accept, review
    from mkdocs_knowledge.career.reviews.wording import review_lines
    from mkdocs_knowledge.career.store import open_store

    store = open_store(vault, contexts)
    store.filled_graph()
    for path in accept(store, accepted) if accepted else ():
        click.echo(f"Saved {path}", err=True)
    found = review(store, person, date.today())
    if as_json:
        print_json(found.as_json())
    else:
        lines = review_lines(found, None if everything else _SHOWN)
        click.echo("\n".join(map(harmless, lines)).encode())
    sys.exit(1 if found.problems else 0)
