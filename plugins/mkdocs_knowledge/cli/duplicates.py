"""`knowledge duplicates`"""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options, searching
from mkdocs_knowledge.cli.console import (
    print_json,
    print_lines,
    tell,
)
from mkdocs_knowledge.search.service.modes import Mode

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@searching.likeness_option
@click.option(
    "--threshold",
    type=click.FloatRange(0.5, 1),
    help="The least likeness. Default: 0.8 of the words, or 0.95 in meaning.",
)
@options.shareable_option
@options.default_option
@options.usual_options
def duplicates(
    project: "Project",
    contexts: tuple[str, ...],
    mode: Mode | None,
    threshold: float | None,
    shareable: bool,
    as_json: bool,
) -> None:
    """List the pairs of notes that say nearly the same."""
    from mkdocs_knowledge.search.service.finder import Finder

    finder = Finder(project, contexts=contexts, shareable=shareable)
    pairs = finder.duplicates(mode=mode, threshold=threshold)
    if as_json:
        print_json([asdict(pair) for pair in pairs])
        return
    for pair in pairs:
        names = (pair.path, pair.other_path)
        if pair.path == pair.other_path:  # Two lessons of one file.
            names = (f"{pair.path}#{pair.title}", f"#{pair.other_title}")
        print_lines([f"{int(pair.score * 100):>3}%  {'  =  '.join(names)}"])
    if not pairs:
        tell("No note repeats another.")
