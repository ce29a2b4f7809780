"""What to say when a feature's libraries are not installed."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Literal

from mkdocs_knowledge.vault.problems import UsageError

Extra = Literal["ingest", "ai", "mcp", "career"]


def how_to_install(extra: Extra) -> str:
    """The name is not on PyPI, so it means us only in this very environment, where we are found.

    A bare `pip` may be another's, as it is after pipx or uv.
    """
    python = shlex.quote(sys.executable)
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install -p {python}"
    return f'Install it with `{installer} "mkdocs-knowledge[{extra}]"`'


@contextmanager
def needs_extra(extra: Extra, subject: str) -> Iterator[None]:
    """Around the import of a module that uses the extra's libraries."""
    try:
        yield
    except ModuleNotFoundError as error:
        cause = f"{subject} needs the `{extra}` extra"
        raise UsageError(f"{cause}. {how_to_install(extra)}.") from error
