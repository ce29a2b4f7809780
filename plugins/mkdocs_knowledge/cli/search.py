"""`knowledge search`"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Unpack

import click

from mkdocs_knowledge.cli import options, searching
from mkdocs_knowledge.cli.console import (
    print_json,
    tell,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project
    from mkdocs_knowledge.search.service.questions import Terms


@click.command(context_settings=options.QUERY_SETTINGS)
@options.query_argument
@searching.terms_options
@searching.limit_option
@options.shareable_option
@options.default_option
@options.usual_options
def search(
    query: tuple[str, ...],
    project: "Project",
    contexts: tuple[str, ...],
    limit: int,
    shareable: bool,
    as_json: bool,
    **terms: "Unpack[Terms]",
) -> None:
    """Search your notes, private ones too.

    Without a query, list what the filters match.
    """
    from mkdocs_knowledge.search.service.finder import Finder

    typed = searching.typed_query(query, terms)
    finder = Finder(project, contexts=contexts, shareable=shareable)
    results = finder.search(typed, limit=limit, **terms)
    if as_json:
        print_json([asdict(result) for result in results])
        return
    for result in results:
        searching.print_note(result.path, result.title, result.snippet, private=result.private)
    if not results:
        tell("No note matches.")
