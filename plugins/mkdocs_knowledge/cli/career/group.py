"""`knowledge career`"""

import click

from mkdocs_knowledge.cli.career.cv import cv
from mkdocs_knowledge.cli.career.export import export
from mkdocs_knowledge.cli.career.importing import import_cv
from mkdocs_knowledge.cli.career.intro import intro


@click.group(commands=[cv, export, import_cv, intro])
def career() -> None:
    """Keep the facts of a working life, and make CVs from them."""
