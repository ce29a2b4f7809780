"""Gathers the subcommands, and turns errors into messages and exit statuses.

A subcommand imports what it needs only when it runs, so that `--help` is quick.
"""

import sys
from typing import Any

import click

from mkdocs_knowledge.cli.build import build
from mkdocs_knowledge.cli.capture import capture
from mkdocs_knowledge.cli.career.group import career
from mkdocs_knowledge.cli.check import check
from mkdocs_knowledge.cli.console import harmless
from mkdocs_knowledge.cli.context import context
from mkdocs_knowledge.cli.diff import diff
from mkdocs_knowledge.cli.duplicates import duplicates
from mkdocs_knowledge.cli.export import export
from mkdocs_knowledge.cli.ingest import ingest
from mkdocs_knowledge.cli.init import init
from mkdocs_knowledge.cli.lesson import lesson
from mkdocs_knowledge.cli.link import link
from mkdocs_knowledge.cli.list import list_files
from mkdocs_knowledge.cli.mcp import mcp
from mkdocs_knowledge.cli.memory import memory
from mkdocs_knowledge.cli.mv import mv
from mkdocs_knowledge.cli.new import new
from mkdocs_knowledge.cli.pattern import pattern
from mkdocs_knowledge.cli.related import related
from mkdocs_knowledge.cli.search import search
from mkdocs_knowledge.cli.serve import serve
from mkdocs_knowledge.cli.status import status
from mkdocs_knowledge.cli.tasks import tasks
from mkdocs_knowledge.vault.problems import UsageError

FAILED, BAD_USAGE = 1, 2


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            click.echo("\n".join(map(harmless, f"Error: {error}".split("\n"))), err=True)
            sys.exit(BAD_USAGE)
        except BrokenPipeError:
            raise  # Click ends quietly on this one.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            click.echo(f"Error: {place}{error.strerror or error}.", err=True)
            sys.exit(FAILED)


@click.group(
    cls=_Group,
    commands=[
        build,
        capture,
        check,
        context,
        search,
        diff,
        export,
        ingest,
        init,
        link,
        list_files,
        lesson,
        pattern,
        memory,
        career,
        related,
        duplicates,
        mcp,
        mv,
        new,
        serve,
        status,
        tasks,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="mkdocs-knowledge")
def main() -> None:
    """Turn a folder of Markdown notes into a searchable wiki."""
