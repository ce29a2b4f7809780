"""`knowledge career`"""

import click

from mkdocs_knowledge.cli.career.cv import cv
from mkdocs_knowledge.cli.career.export import export
from mkdocs_knowledge.cli.career.importing import import_cv
from mkdocs_knowledge.cli.career.index import index
from mkdocs_knowledge.cli.career.interview import interview
from mkdocs_knowledge.cli.career.intro import intro
from mkdocs_knowledge.cli.career.review import review
from mkdocs_knowledge.cli.career.schemas import schemas
from mkdocs_knowledge.cli.career.validate import validate


@click.group(commands=[index, interview, review, schemas, validate, cv, export, import_cv, intro])
def career() -> None:
    """Keep the facts of a working life, and make CVs from them."""
