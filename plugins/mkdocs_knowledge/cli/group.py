"""Gathers the subcommands, and turns errors into messages and exit statuses.

A subcommand imports what it needs only when it runs, so that `--help` is quick.
"""

import atexit
import errno
import gc
from typing import Any

import click

from mkdocs_knowledge.cli.career import career
from mkdocs_knowledge.cli.console import harmless, harmless_lines, open_streams, show_log
from mkdocs_knowledge.cli.ingest import capture, ingest, link, tasks
from mkdocs_knowledge.cli.lessons import lesson, pattern
from mkdocs_knowledge.cli.mcp import mcp
from mkdocs_knowledge.cli.memory import memory
from mkdocs_knowledge.cli.publish import build, diff, export, init, list_files, serve
from mkdocs_knowledge.cli.query import query
from mkdocs_knowledge.cli.search import context, duplicates, related, search
from mkdocs_knowledge.cli.write import check, mv, new, status
from mkdocs_knowledge.problems import UsageError

_SECTIONS: dict[str, list[click.Command]] = {
    "Publish": [init, serve, build, list_files, diff, export],
    "Write": [new, mv, check, status],
    "Bring knowledge in": [capture, link, ingest, tasks],
    "Find": [search, query, related, duplicates],
    "Remember, and serve agents": [lesson, pattern, memory, context, mcp],
    "Career": [career],
}
_REMEDIES: dict[int | None, str] = {
    errno.EADDRINUSE: " Stop the other server, or name another port."
}


class _BadUsage(click.ClickException):
    exit_code = 2


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        open_streams()
        _collect_garbage_rarely()
        show_log()
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise _BadUsage(harmless_lines(str(error))) from None
        except BrokenPipeError:
            raise  # Click ends quietly on this one.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            message = f"{place}{error.strerror or error}.{_REMEDIES.get(error.errno, '')}"
            raise click.ClickException(harmless(message)) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{c.name:{width}}", c.get_short_help_str(formatter.width)) for c in commands]
                )


def _collect_garbage_rarely() -> None:
    """Raise the collector's threshold: a command keeps its many objects until it ends."""
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)


@click.group(
    cls=_Group,
    commands=[command for commands in _SECTIONS.values() for command in commands],
    epilog="Start with `knowledge serve FOLDER`. Each command has its own --help.",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="mkdocs-knowledge")
def main() -> None:
    """Turn a folder of Markdown notes into a searchable wiki."""
