"""`knowledge diff`"""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    print_json,
    print_text,
)


@click.command()
@click.argument("base", metavar="BASE_REF")
@click.option("--site-url", metavar="URL", help="The address of the preview, to link to.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if a URL or a link would break.")
@options.usual_options
def diff(
    base: str,
    vault: Path | None,
    site_url: str | None,
    strict: bool,
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Report what becomes public, changes or breaks.

    The working tree is compared with the commit BASE_REF.
    """
    from mkdocs_knowledge.sharing.changes import changes_since
    from mkdocs_knowledge.sharing.comment import as_markdown
    from mkdocs_knowledge.site.invocation import Invocation
    from mkdocs_knowledge.site.project import find_project

    changes = changes_since(find_project(vault), Invocation(contexts=contexts), base)
    if as_json:
        print_json(asdict(changes))
    else:
        print_text(as_markdown(changes, site_url))
    sys.exit(1 if strict and (changes.broken_urls or changes.broken_links) else 0)
