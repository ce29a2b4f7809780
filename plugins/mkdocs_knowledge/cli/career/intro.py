"""`knowledge career intro`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.career.cv import output_option, template_option
from mkdocs_knowledge.cli.console import (
    print_json,
    print_lines,
    tell,
    warn,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@click.argument("person")
@click.option("--topic", default="", help="The talk's subject or title.")
@click.option(
    "--tone",
    type=click.Choice(["technical", "business", "academic"]),
    default="technical",
    show_default=True,
    help="Lead with tools, with results, or with degrees and publications.",
)
@template_option
@output_option
@options.usual_options
def intro(
    person: str,
    topic: str,
    tone: str,
    template: Path | None,
    output: Path | None,
    project: "Project",
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Write a speaker's introduction, in three lengths."""
    from mkdocs_knowledge.career.documents.speaker import Talk, introduce

    result = introduce(project, contexts, Talk(person, topic, tone, template, output))
    warn(*result.warnings)
    if as_json:
        print_json(result.as_json())
    else:
        print_lines(result.as_text().split("\n"))
        tell(f"Saved as {result.file}")
