"""`knowledge career intro`"""

from pathlib import Path

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.career.cv import output_option, show_warnings, template_option
from mkdocs_knowledge.cli.console import harmless, print_json


@click.command()
@click.argument("person")
@click.option("--topic", default="", help="The talk's subject or title.")
@click.option(
    "--tone",
    type=click.Choice(["technical", "business", "academic"]),
    default="technical",
    show_default=True,
)
@template_option
@output_option
@options.vault_option
@options.context_option
@options.json_option
def intro(
    person: str,
    topic: str,
    tone: str,
    template: Path | None,
    output: Path | None,
    vault: Path | None,
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Write a short, a medium and a long introduction of a speaker."""
    from mkdocs_knowledge.career.documents.speaker import Talk, introduce

    result = introduce(vault, contexts, Talk(person, topic, tone, template, output))
    show_warnings(result.warnings)
    if as_json:
        print_json(result.as_json())
    else:
        click.echo("\n".join(map(harmless, result.as_text().split("\n"))))
        click.echo(harmless(f"Saved as {result.file}"), err=True)
