"""`knowledge ingest`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import harmless, print_json

if TYPE_CHECKING:
    from mkdocs_knowledge.ingest.outcomes import Outcome

_LISTED = 20

no_commit_option = click.option("--no-commit", is_flag=True, help="Leave git alone.")


@click.command()
@click.argument("paths", nargs=-1)
@click.option("--source", "sources", multiple=True, metavar="NAME", help="Run only this source.")
@click.option(
    "--due", is_flag=True, help="Run only the sources whose `sync_frequency` asks for it."
)
@click.option("--dry-run", is_flag=True, help="Say what would change. Write and send nothing.")
@click.option("--re-enrich", is_flag=True, help="Also retry pending enrichment and link titles.")
@click.option("--accept", multiple=True, metavar="NOTE", help="Take a note's waiting new version.")
@click.option("--restore", is_flag=True, help="Import again the notes that were deleted.")
@click.option("--resend", is_flag=True, help="Send again the tasks that may not have arrived.")
@no_commit_option
@click.option("-v", "--verbose", is_flag=True, help="List every note and every problem.")
@options.vault_option
@options.context_option
@options.json_option
def ingest(
    verbose: bool, vault: Path | None, contexts: tuple[str, ...], as_json: bool, **asked: Any
) -> None:
    """Import files, folders or addresses; without any, the configured sources and the inbox."""
    from mkdocs_knowledge.ingest import pipeline
    from mkdocs_knowledge.ingest.homes import find_homes
    from mkdocs_knowledge.vault.problems import log_is_public

    request, outcomes = pipeline.Request(**asked), []
    for outcome in pipeline.ingest(find_homes(vault, contexts), request):
        outcomes.append(shown := outcome.anonymous() if log_is_public() else outcome)
        show_problems(shown, verbose=verbose)
        if not as_json:
            for effect, path in shown.changes[: None if verbose or request.dry_run else _LISTED]:
                click.echo(f"{effect:8} {harmless(path)}")
            click.echo(harmless(str(shown)) + " (dry run)" * request.dry_run)
    if as_json:
        print_json([outcome.as_json() for outcome in outcomes])
    sys.exit(int(any(outcome.errors for outcome in outcomes)))


def show_problems(outcome: "Outcome", *, verbose: bool) -> None:
    for kind, problems in (("error", outcome.errors), ("warning", outcome.warnings)):
        listed = problems[: None if verbose else _LISTED]
        for problem in listed:
            click.echo(f"{kind}: {harmless(str(problem))}", err=True)
        if more := len(problems) - len(listed):
            click.echo(f"{kind}: and {more:,} more, which `--verbose` lists.", err=True)
