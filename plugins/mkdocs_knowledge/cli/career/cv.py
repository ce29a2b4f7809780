"""`knowledge career cv`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import completion, options
from mkdocs_knowledge.cli.console import (
    complain,
    print_json,
    print_lines,
    tell,
    warn,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project

FORMATS = ("md", "pdf", "docx")

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to make the private folder that holds the result.",
)
template_option = click.option(
    "--template",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A Jinja template to use instead of the vault's or the built-in one.",
)


@click.command()
@click.argument("who", metavar="PERSON|TANDEM")
@click.option(
    "--posting",
    metavar="FILE|URL|-",
    shell_complete=completion.files,
    help="The job posting. Default: a general CV.",
)
@click.option("--language", type=click.Choice(["en", "de"]), help="Default: the posting's.")
@click.option(
    "--format",
    "formats",
    type=click.Choice(FORMATS),
    multiple=True,
    help="May be repeated. Default: all three.",
)
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"]),
    default="a4",
    show_default=True,
    help="The size of the pages.",
)
@template_option
@output_option
@options.usual_options
def cv(
    who: str,
    posting: str | None,
    language: str | None,
    formats: tuple[str, ...],
    paper: str,
    template: Path | None,
    output: Path | None,
    project: "Project",
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Write a CV that is tailored to a job posting.

    A report says how far the profile meets each requirement.
    """
    from mkdocs_knowledge.career.documents.application import Order, apply

    order = Order(who, posting, language, formats, paper, template, output)
    result = apply(project, contexts, order)
    warn(*result.warnings)
    complain(*result.failures)
    if as_json:
        print_json(result.as_json())
    else:
        print_lines(map(str, result.files))
        tell(*result.summary)
    sys.exit(bool(result.failures))
