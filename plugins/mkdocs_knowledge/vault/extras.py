"""What to say when a feature's libraries are not installed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from mkdocs_knowledge.vault.problems import UsageError

Extra = Literal["ingest", "ai", "mcp", "career"]


def how_to_install(extra: Extra) -> str:
    return f"Install it with `pip install 'mkdocs-knowledge[{extra}]'`"


@contextmanager
def needs_extra(extra: Extra, subject: str) -> Iterator[None]:
    """Around the import of a module that uses the extra's libraries."""
    try:
        yield
    except ModuleNotFoundError as error:
        cause = f"{subject} needs the `{extra}` extra"
        raise UsageError(f"{cause}. {how_to_install(extra)}.") from error
