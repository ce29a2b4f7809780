"""`knowledge capture`"""

import sys
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import completion, options
from mkdocs_knowledge.cli.console import (
    print_json,
    print_text,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@click.argument(
    "words", metavar="TEXT|URL|FILE|-", nargs=-1, required=True, shell_complete=completion.files
)
@options.tags_option
@options.usual_options
def capture(
    words: tuple[str, ...],
    tags: list[str],
    project: "Project",
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Put text, an address or a file into the private inbox.

    With -, standard input is taken. The new file's path is printed.
    """
    from mkdocs_knowledge.contexts import find_context
    from mkdocs_knowledge.ingest.capture import capture, capture_piped
    from mkdocs_knowledge.limits import NOTE_BYTES

    home = find_context(project, contexts)
    if words == ("-",):
        path = capture_piped(home, sys.stdin.buffer.read(NOTE_BYTES + 1), tags)
    else:
        path = capture(home, " ".join(words), tags)
    if as_json:
        print_json({"context": home.name, "path": path, "file": str(home.root / path)})
    else:
        print_text(str(home.root / path))
