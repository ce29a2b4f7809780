"""`knowledge career export`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    print_json,
    print_text,
    warn,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@click.argument("person")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new file to write. Default: standard output.",
)
@options.usual_options
def export(
    person: str, output: Path | None, project: "Project", contexts: tuple[str, ...], as_json: bool
) -> None:
    """Write a person's career as JSON Resume."""
    from mkdocs_knowledge.career.resumes.exporting import export_resume

    resume, warnings = export_resume(project, contexts, person, output)
    warn(*warnings)
    if not output:
        print_json(resume)
    elif as_json:
        print_json({"file": str(output.resolve())})
    else:
        print_text(str(output.resolve()))
