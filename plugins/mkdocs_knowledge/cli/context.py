"""`knowledge context`"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Unpack

import click

from mkdocs_knowledge.cli import options, searching
from mkdocs_knowledge.cli.console import (
    print_json,
    print_lines,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project
    from mkdocs_knowledge.search.service.questions import Terms


@click.command(context_settings=options.QUERY_SETTINGS)
@options.query_argument
@searching.terms_options
@click.option(
    "--budget", type=click.IntRange(min=1), metavar="TOKENS", help="The most tokens to spend."
)
@options.shareable_option
@options.default_option
@options.usual_options
def context(
    query: tuple[str, ...],
    project: "Project",
    contexts: tuple[str, ...],
    budget: int | None,
    shareable: bool,
    as_json: bool,
    **terms: "Unpack[Terms]",
) -> None:
    """Tell an agent which notes to read.

    It gets at most ten, with their summaries, best first.
    """
    from mkdocs_knowledge.search.service.briefing import MOST_POINTERS, briefing
    from mkdocs_knowledge.search.service.finder import Finder

    typed = searching.typed_query(query, terms)
    finder = Finder(project, contexts=contexts, shareable=shareable)
    pointers = briefing(finder.search(typed, limit=MOST_POINTERS, **terms), budget)
    if as_json:
        print_json([asdict(pointer) for pointer in pointers])
    else:
        lines = (line for pointer in pointers for line in str(pointer).split("\n"))
        print_lines(lines, otherwise="No note matches, or none fits the budget.")
