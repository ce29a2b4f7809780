"""`knowledge serve`"""

import logging
from pathlib import Path

import click

from mkdocs_knowledge.cli import options


@click.command()
@options.vault_argument
@click.option(
    "-a",
    "--address",
    metavar="HOST:PORT",
    help="Where to listen. Default: dev_addr, else 127.0.0.1:8000.",
)
@click.option("--private", is_flag=True, help="Show private notes too, to this machine only.")
@options.vault_option
@options.context_option
@options.verbose_option
def serve(
    folder: Path | None,
    vault: Path | None,
    address: str | None,
    private: bool,
    contexts: tuple[str, ...],
) -> None:
    """Show the wiki while you write.

    The browser reloads when a note in VAULT changes.
    """
    from mkdocs_knowledge.memory.entries.dashboard import dashboard
    from mkdocs_knowledge.site.commands import serve_site
    from mkdocs_knowledge.site.invocation import Invocation
    from mkdocs_knowledge.site.project import find_project

    logging.getLogger("mkdocs.livereload").setLevel(logging.INFO)
    asked = Invocation(contexts=contexts, private=private, dashboard=dashboard if private else None)
    serve_site(find_project(options.one_vault(folder, vault)), asked, address)
