"""`knowledge career import`"""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import completion, options
from mkdocs_knowledge.cli.console import (
    harmless,
    print_json,
    print_lines,
    tell,
    warn,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command("import")
@click.argument("source", metavar="FILE|URL|-", shell_complete=completion.files)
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
@options.usual_options
def import_cv(
    source: str,
    person: str,
    accept: tuple[str, ...],
    replace: tuple[str, ...],
    project: "Project",
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Propose entities from a CV, and save those that you confirm.

    The CV is PDF, DOCX, HTML, text or JSON Resume.
    With --json, or without a terminal, nothing is asked, and only --accept saves.
    """
    from mkdocs_knowledge.career.resumes.importing import start_import

    job = start_import(project, contexts, source, person)
    warn(*job.warnings)
    if accept or replace:
        job.accept(accept, replace)
    elif sys.stdin.isatty() and source != "-" and not as_json:
        job.confirm(_ask)
    if as_json:
        print_json(job.as_json())
    else:
        print_lines(job.summary())


def _ask(lines: Sequence[str], question: str, answers: Sequence[str]) -> str:
    tell("", *lines)
    choice = click.Choice(answers, case_sensitive=False)
    return str(click.prompt(harmless(question), type=choice, err=True))
