"""`knowledge link`"""

from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    print_json,
    print_lines,
)
from mkdocs_knowledge.cli.ingest import no_commit_option, show_problems

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@click.argument("url")
@click.option("--title", default="", help="A title to use instead of the page's own.")
@options.tags_option
@click.option("--search", is_flag=True, help="List the saved links that hold this text instead.")
@no_commit_option
@options.usual_options
def link(
    url: str,
    title: str,
    tags: list[str],
    search: bool,
    no_commit: bool,
    project: "Project",
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Save a link with its title and description.

    If it is saved already, it gets the new tags. Its note's path is printed.
    """
    from mkdocs_knowledge.contexts import find_context
    from mkdocs_knowledge.ingest import links
    from mkdocs_knowledge.ingest.catalogue import Catalogue

    home = find_context(project, contexts)
    result: object
    if search:
        found = links.search_links(Catalogue(home), url)
        rows = [{"path": c.path, "url": c.url, "title": c.title, "tags": c.tags} for c in found]
        result, lines = rows, [f"{card.url}  {card.title}  ({card.path})" for card in found]
    else:
        path, outcome = links.link(home, url, tags, title, commits=not no_commit)
        show_problems(outcome)
        file = str(home.root / path)
        result, lines = {"path": path, "file": file, **outcome.as_json()}, [file]
    if as_json:
        print_json(result)
    else:
        print_lines(lines, otherwise="No link matches.")
