"""`knowledge search`"""

from dataclasses import asdict
from pathlib import Path

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import harmless, print_json, show_log


@click.command(context_settings=options.QUERY_SETTINGS)
@options.query_argument
@options.vault_option
@options.context_option
@click.option(
    "--tag", "tags", multiple=True, metavar="TAG", help="Only notes with this tag. May be repeated."
)
@click.option(
    "--category", "categories", multiple=True, metavar="NAME", help="Only notes in this category."
)
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="The most results to show.",
)
@options.shareable_option
@options.json_option
def search(
    query: tuple[str, ...],
    vault: Path | None,
    contexts: tuple[str, ...],
    tags: tuple[str, ...],
    categories: tuple[str, ...],
    limit: int,
    shareable: bool,
    as_json: bool,
) -> None:
    """Search your notes, private ones too, as the site's search box does."""
    from mkdocs_knowledge.lookup.finder import Finder

    show_log(verbose=False)
    finder = Finder(vault, contexts=contexts, shareable=shareable)
    results = finder.search(" ".join(query), tags=tags, categories=categories, limit=limit)
    if as_json:
        print_json([asdict(result) for result in results])
        return
    for result in results:
        title = click.style(harmless(result.title), bold=True)
        mark = click.style(" (private)", fg="yellow") if result.private else ""
        click.echo(f"{title}{mark}  {click.style(harmless(result.path), dim=True)}")
        if result.snippet:
            click.echo(f"  {harmless(result.snippet)}")
    if not results:
        click.echo("No note matches.", err=True)
