"""`knowledge diff`"""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    print_json,
    print_text,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@click.argument("base", metavar="BASE_REF")
@click.option("--site-url", metavar="URL", help="The address of the preview, to link to.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if a URL or a link would break.")
@options.publishing_options
def diff(
    base: str,
    project: "Project",
    site_url: str | None,
    strict: bool,
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Report what becomes public, changes or breaks.

    The working tree is compared with the commit BASE_REF.
    """
    from mkdocs_knowledge.commands.sharing.changes import changes_since
    from mkdocs_knowledge.commands.sharing.comment import as_markdown

    changes = changes_since(project, contexts, base)
    if as_json:
        print_json(asdict(changes))
    else:
        print_text(as_markdown(changes, site_url))
    sys.exit(1 if strict and (changes.broken_urls or changes.broken_links) else 0)
