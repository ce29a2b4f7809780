"""`knowledge career import`"""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.career.cv import show_warnings
from mkdocs_knowledge.cli.console import harmless, print_json


@click.command("import")
@click.argument("source", metavar="FILE|URL|-")
@click.option("--person", default="", help="Whose CV it is. Default: the name at its top.")
@click.option(
    "--accept",
    multiple=True,
    metavar="KEY[=READING]",
    help="Save this proposal without asking. `all` is each one with a single reading.",
)
@click.option(
    "--replace",
    multiple=True,
    metavar="KEY.FIELD",
    help="Settle this conflict for the CV's value. Otherwise the saved one stays.",
)
@options.vault_option
@options.context_option
@options.json_option
def import_cv(
    source: str,
    person: str,
    accept: tuple[str, ...],
    replace: tuple[str, ...],
    vault: Path | None,
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Propose entities from a CV (PDF, DOCX or JSON Resume), and save those that you confirm.

    With --json, or without a terminal, nothing is asked, and only --accept saves.
    """
    from mkdocs_knowledge.career.resumes.importing import start_import

    job = start_import(vault, contexts, source, person)
    show_warnings(job.warnings)
    if accept or replace:
        job.accept(accept, replace)
    elif sys.stdin.isatty() and source != "-" and not as_json:
        job.confirm(_ask)
    if as_json:
        print_json(job.as_json())
    else:
        click.echo("\n".join(map(harmless, job.summary())))


def _ask(lines: Sequence[str], question: str, answers: Sequence[str]) -> str:
    click.echo("\n" + "\n".join(map(harmless, lines)), err=True)
    choice = click.Choice(answers, case_sensitive=False)
    return str(click.prompt(harmless(question), type=choice, err=True))
