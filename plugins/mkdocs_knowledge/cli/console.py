"""Results go to stdout, and messages to stderr."""

import json
import logging
import re

import click

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_PREFIXES = {logging.WARNING: ("warning: ", "yellow"), logging.ERROR: ("error: ", "red")}


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix, colour = _PREFIXES.get(record.levelno, ("", None))
        message = "\n".join(map(harmless, self.format(record).split("\n")))
        click.echo(click.style(prefix, fg=colour) + message, err=True)


def show_log(*, verbose: bool, server: bool = False) -> None:
    """Show our messages, MkDocs' warnings and, for a server, what it is doing."""
    mkdocs = logging.getLogger("mkdocs")
    mkdocs.handlers[:] = [_Handler()]
    mkdocs.propagate = False
    mkdocs.setLevel(logging.WARNING)
    logging.getLogger("mkdocs.livereload").setLevel(logging.INFO if server else logging.NOTSET)
    logging.getLogger("mkdocs.plugins.knowledge").setLevel(
        logging.DEBUG if verbose else logging.INFO
    )


def print_json(result: object) -> None:
    click.echo(json.dumps(result, indent=2, ensure_ascii=False).encode())


def harmless(text: str) -> str:
    """A note's text on one line, without the control characters that a terminal would obey."""
    return _CONTROL.sub(" ", text)
