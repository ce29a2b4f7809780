"""`knowledge check`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    print_json,
    print_lines,
    tell,
)
from mkdocs_knowledge.problems import ProblemKind

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@click.option("--orphans", is_flag=True, help="Also list the notes that no other links to.")
@click.option("--stale", is_flag=True, help="Also list the notes that are past their stale_after.")
@click.option(
    "--older-than",
    type=click.IntRange(min=0),
    metavar="DAYS",
    help="As --stale, and also the notes that have not changed for so long.",
)
@click.option("--mentions", is_flag=True, help="Also list where a note is named but not linked.")
@click.option(
    "--ignore",
    multiple=True,
    type=click.Choice([kind.name.lower() for kind in ProblemKind]),
    help="A kind of finding to leave out. May be repeated.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    show_default=True,
    help="With github, findings become annotations, and name nothing private.",
)
@options.default_option
@options.usual_options
def check(
    project: "Project",
    contexts: tuple[str, ...],
    orphans: bool,
    stale: bool,
    older_than: int | None,
    mentions: bool,
    ignore: tuple[str, ...],
    form: str,
    as_json: bool,
) -> None:
    """Find broken links and other faults.

    Those are ambiguous links, bad frontmatter, and links to private notes.
    """
    from mkdocs_knowledge.commands.checking import USUAL_KINDS, check_vault
    from mkdocs_knowledge.commands.formats import annotation, seen_from
    from mkdocs_knowledge.problems import counted, log_is_public
    from mkdocs_knowledge.workspace import Workspace

    stale = stale or older_than is not None
    asked = {ProblemKind.ORPHAN: orphans, ProblemKind.STALE: stale, ProblemKind.MENTION: mentions}
    kinds = USUAL_KINDS.union(filter(asked.get, asked)) - {
        ProblemKind[name.upper()] for name in ignore
    }
    workspace = Workspace(project, contexts=contexts)
    discreet = form == "github" or log_is_public()
    checked = check_vault(workspace, kinds, discreet=discreet, older_than=older_than)
    problems, here = checked.problems, Path.cwd().resolve()
    if as_json or form == "json":
        print_json([problem.as_json() for problem in problems])
    else:
        print_lines(
            annotation(p, project) if form == "github" else str(seen_from(here, p, project))
            for p in problems
        )
    notes = counted(len(checked.views.owner.articles), "note")
    tell(f"Checked {notes}: {counted(len(problems), 'finding')}.")
    sys.exit(1 if problems else 0)
