"""`knowledge capture`"""

import sys
from pathlib import Path

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import print_json


@click.command()
@click.argument("words", metavar="TEXT|URL|FILE|-", nargs=-1, required=True)
@options.tags_option
@options.vault_option
@options.context_option
@options.json_option
def capture(
    words: tuple[str, ...],
    tags: list[str],
    vault: Path | None,
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Put text, an address, a file or standard input into the inbox, as something private."""
    from mkdocs_knowledge.ingest.capture import capture, capture_piped
    from mkdocs_knowledge.ingest.homes import find_home

    home = find_home(vault, contexts)
    if words == ("-",):
        path = capture_piped(home, sys.stdin.buffer.read(), tags)
    else:
        path = capture(home, " ".join(words), tags)
    if as_json:
        print_json({"context": home.name, "path": path})
    else:
        click.echo(path)
