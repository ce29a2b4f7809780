"""`knowledge query`."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import harmless, print_json, print_lines, print_text, tell

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@click.argument("text", metavar="QUERY")
@click.option("--this", metavar="NOTE", help="The note that `this` and `[[]]` stand for.")
@click.option("--csv", "is_csv", is_flag=True, help="Print the result as CSV.")
@options.shareable_option
@options.default_option
@options.usual_options
def query(
    text: str,
    project: "Project",
    contexts: tuple[str, ...],
    this: str | None,
    is_csv: bool,
    shareable: bool,
    as_json: bool,
) -> None:
    """Run a Dataview query, or a view of a base.

    QUERY is such as 'TABLE author FROM #book', '= this.rating' or 'Books.base#Unread'.
    """
    from mkdocs_knowledge.query.asking import ask
    from mkdocs_knowledge.query.text import as_csv, plain
    from mkdocs_knowledge.search.service.finder import Finder, article_named

    if is_csv and as_json:
        raise click.UsageError("Choose either --csv or --json.")
    workspace = Finder(project, contexts=contexts, shareable=shareable).workspace()
    result = ask(text, workspace.wiki, article_named(this, workspace) if this else None)
    if as_json:
        print_json(asdict(result))
    elif is_csv:
        print_text(as_csv([result.columns, *result.rows]).removesuffix("\r\n"))
    elif not result.rows:
        tell("No note matches.")
    else:
        table = [[harmless(plain(cell)) for cell in row] for row in (result.columns, *result.rows)]
        widths = [min(max(map(len, column)), 60) for column in zip(*table, strict=True)]
        print_lines("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)
