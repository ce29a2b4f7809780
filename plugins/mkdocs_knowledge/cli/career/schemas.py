"""`knowledge career schemas`"""

from pathlib import Path

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import print_json


@click.command()
@options.vault_option
@options.context_option
@options.json_option
def schemas(vault: Path | None, contexts: tuple[str, ...], as_json: bool) -> None:
    """Write a JSON Schema for each type of entity to kb/.schemas/, for editors."""
    from mkdocs_knowledge.career.models import MODELS
    from mkdocs_knowledge.career.store import open_store

    paths = list(map(open_store(vault, contexts).write_schema, MODELS))
    if as_json:
        print_json(dict(zip(MODELS, paths, strict=True)))
    else:
        click.echo("\n".join(paths))
