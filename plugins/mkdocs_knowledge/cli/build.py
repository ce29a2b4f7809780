"""`knowledge build`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    print_json,
    print_lines,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@options.vault_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="SITE",
    help="The folder to write to. Default: site_dir, else ./site, else a folder beside the vault.",
)
@click.option("--site-url", metavar="URL", help="The address at which the site will be hosted.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if there is any problem.")
@click.option(
    "--preview", is_flag=True, help="Mark every page as a preview: noindex, and a banner."
)
@options.publishing_options
@options.verbose_option
def build(
    project: "Project",
    output: Path | None,
    site_url: str | None,
    strict: bool,
    preview: bool,
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Build the wiki as a static site.

    VAULT needs no settings, and nothing is written there.
    """
    from mkdocs_knowledge.site.invocation import Invocation
    from mkdocs_knowledge.site.mkdocs.run import build_site

    invocation = Invocation(contexts=contexts, preview=preview)
    summary, site, passed = build_site(project, invocation, output, site_url, strict)
    if summary and as_json:
        print_json({"site": str(site), **summary.as_json()})
    elif summary:
        print_lines([f"The site is in {site}"])
    sys.exit(0 if passed else 1)
