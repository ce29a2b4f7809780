"""`knowledge ingest`"""

import logging
import sys
from typing import TYPE_CHECKING, Any

import click

from mkdocs_knowledge.cli import completion, options
from mkdocs_knowledge.cli.console import (
    print_json,
    print_lines,
)
from mkdocs_knowledge.problems import LISTED, log, log_problems

if TYPE_CHECKING:
    from mkdocs_knowledge.ingest.outcomes import Outcome
    from mkdocs_knowledge.project.project import Project

no_commit_option = click.option("--no-commit", is_flag=True, help="Leave git alone.")


@click.command()
@click.argument("paths", nargs=-1, shell_complete=completion.files)
@click.option("--source", "sources", multiple=True, metavar="NAME", help="Run only this source.")
@click.option(
    "--due", is_flag=True, help="Run only the sources whose `sync_frequency` asks for it."
)
@options.dry_run_option
@click.option("--re-enrich", is_flag=True, help="Also retry pending enrichment and link titles.")
@click.option(
    "--accept",
    multiple=True,
    metavar="NOTE",
    shell_complete=completion.files,
    help="Take a note's waiting new version.",
)
@click.option("--restore", is_flag=True, help="Import again the notes that were deleted.")
@click.option("--resend", is_flag=True, help="Send again the tasks that may not have arrived.")
@no_commit_option
@options.usual_options
@options.verbose_option
def ingest(project: "Project", contexts: tuple[str, ...], as_json: bool, **asked: Any) -> None:
    """Import documents, mail, chats and web pages.

    PATHS are files, folders or addresses. Without any, the configured sources are run, and then
    the inbox is filed.
    """
    from mkdocs_knowledge.contexts import find_contexts
    from mkdocs_knowledge.ingest import pipeline
    from mkdocs_knowledge.problems import log_is_public

    request, outcomes = pipeline.Request(**asked), []
    listed = None if request.dry_run or log.isEnabledFor(logging.DEBUG) else LISTED
    for outcome in pipeline.ingest(find_contexts(project, contexts), request):
        outcomes.append(shown := outcome.anonymous() if log_is_public() else outcome)
        show_problems(outcome)
        if not as_json:
            print_lines(f"{effect:8} {path}" for effect, path in shown.changes[:listed])
            print_lines([str(shown) + " (dry run)" * request.dry_run])
    if as_json:
        print_json([outcome.as_json() for outcome in outcomes])
    sys.exit(int(any(outcome.errors for outcome in outcomes)))


def show_problems(outcome: "Outcome") -> None:
    log_problems(outcome.errors, usual=logging.ERROR)
    log_problems(outcome.warnings)
