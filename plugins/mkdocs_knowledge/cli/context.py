"""`knowledge context`"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from mkdocs_knowledge.cli import options, searching
from mkdocs_knowledge.cli.console import harmless, print_json, show_log

if TYPE_CHECKING:
    from mkdocs_knowledge.lookup.questions import Terms


@click.command(context_settings=options.QUERY_SETTINGS)
@options.query_argument
@options.vault_option
@options.context_option
@searching.terms_options
@click.option(
    "--budget", type=click.IntRange(min=1), metavar="TOKENS", help="The most tokens to spend."
)
@options.shareable_option
@options.json_option
def context(
    query: tuple[str, ...],
    vault: Path | None,
    contexts: tuple[str, ...],
    budget: int | None,
    shareable: bool,
    as_json: bool,
    **terms: "Unpack[Terms]",
) -> None:
    """Give an agent at most ten notes to read, with their summaries, best first."""
    from mkdocs_knowledge.lookup.briefing import MOST_POINTERS, briefing
    from mkdocs_knowledge.lookup.finder import Finder

    show_log(verbose=False)
    typed = searching.typed_query(query, terms)
    finder = Finder(vault, contexts=contexts, shareable=shareable)
    pointers = briefing(finder.search(typed, limit=MOST_POINTERS, **terms), budget)
    if as_json:
        print_json([asdict(pointer) for pointer in pointers])
    elif pointers:
        click.echo("\n".join(harmless(line) for p in pointers for line in str(p).split("\n")))
    else:
        click.echo("No note matches, or none fits the budget.", err=True)
