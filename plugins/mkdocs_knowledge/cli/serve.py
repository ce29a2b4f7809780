"""`knowledge serve`"""

import logging
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@options.vault_argument
@click.option(
    "-a",
    "--address",
    metavar="HOST:PORT",
    help="Where to listen. Default: dev_addr, else 127.0.0.1:8000.",
)
@click.option("--private", is_flag=True, help="Show private notes too, to this machine only.")
@options.project_option(publishes=True)
@options.default_option
@options.context_option
@options.verbose_option
def serve(
    project: "Project",
    address: str | None,
    private: bool,
    contexts: tuple[str, ...],
) -> None:
    """Show the wiki while you write.

    The browser reloads when a note in VAULT changes.
    """
    from mkdocs_knowledge.memory.entries.dashboard import dashboard
    from mkdocs_knowledge.site.invocation import Invocation, OwnerPage
    from mkdocs_knowledge.site.mkdocs.run import serve_site
    from mkdocs_knowledge.workspace import Audience

    logging.getLogger("mkdocs.livereload").setLevel(logging.INFO)
    asked = Invocation(contexts=contexts)
    if private:
        page = OwnerPage("_memory/", "Memory dashboard", dashboard)
        asked = Invocation(contexts=contexts, audience=Audience.OWNER, owner_page=page)
    serve_site(project, asked, address)
