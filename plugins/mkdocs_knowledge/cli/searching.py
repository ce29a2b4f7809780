"""The options and the output that the commands which look for notes share."""

from collections.abc import Mapping

import click

from mkdocs_knowledge.cli.console import harmless
from mkdocs_knowledge.cli.options import Command
from mkdocs_knowledge.search.service.modes import MODES

_TERMS = (
    click.option(
        "--mode",
        type=click.Choice(MODES),
        default="keyword",
        show_default=True,
        help="Compare words, meaning or both. Meaning needs the `ai` extra.",
    ),
    click.option(
        "--tag", "tags", multiple=True, metavar="TAG", help="Only with this tag. May be repeated."
    ),
    click.option(
        "--category", "categories", multiple=True, metavar="NAME", help="Only in this category."
    ),
    click.option(
        "--where",
        multiple=True,
        metavar="KEY=VALUE",
        help="Only with this property. Also KEY!=VALUE, or KEY alone. May be repeated.",
    ),
    click.option(
        "--since", metavar="DATE", help="Only from this date on, such as 2026-03-01, 2026-03 or 7d."
    ),
    click.option("--until", metavar="DATE", help="Only up to this date."),
)

limit_option = click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="The most results to show.",
)
likeness_option = click.option(
    "--mode",
    type=click.Choice(MODES),
    help="Compare words, meaning or both. Default: both with the `ai` extra, else words.",
)


def terms_options(command: Command) -> Command:
    for option in reversed(_TERMS):
        command = option(command)
    return command


def typed_query(words: tuple[str, ...], terms: Mapping[str, object]) -> str:
    if not words and not any(value for name, value in terms.items() if name != "mode"):
        raise click.UsageError("Give a query, or a filter such as `--tag`.")
    return " ".join(words)


def print_note(path: str, title: str, text: str, *, private: bool) -> None:
    mark = click.style(" (private)", fg="yellow") if private else ""
    name = click.style(harmless(title), bold=True)
    click.echo(f"{name}{mark}  {click.style(harmless(path), dim=True)}")
    if text:
        click.echo(f"  {harmless(text)}")
