"""`knowledge serve`"""

from pathlib import Path

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import show_log


@click.command()
@options.vault_argument
@click.option(
    "-a",
    "--address",
    metavar="HOST:PORT",
    help="Where to listen. Default: dev_addr, else 127.0.0.1:8000.",
)
@click.option("--private", is_flag=True, help="Show private notes too, to this machine only.")
@options.context_option
@options.verbose_option
def serve(
    vault: Path | None, address: str | None, private: bool, contexts: tuple[str, ...], verbose: bool
) -> None:
    """Serve the wiki of the notes in VAULT, and reload it when they change."""
    from mkdocs_knowledge.memory.entries.dashboard import dashboard
    from mkdocs_knowledge.site.commands import serve_site
    from mkdocs_knowledge.site.invocation import Invocation
    from mkdocs_knowledge.site.project import find_project

    show_log(verbose=verbose, server=True)
    asked = Invocation(contexts=contexts, private=private, dashboard=dashboard if private else None)
    serve_site(find_project(vault), asked, address)
