"""Keeps two processes from changing one folder at once."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import monotonic, sleep

from mkdocs_knowledge.cache import digest
from mkdocs_knowledge.vault.problems import UsageError

_PAUSE = 0.02  # In seconds.


class BusyError(UsageError):
    """Another process holds the lock."""


@contextmanager
def exclusive(folder: Path, rival: str, *, patience: float = 0) -> Iterator[None]:
    """SQLite's lock works on every system, and ends with its process.

    `patience` is how many seconds to wait for a rival.
    The empty file stays: were it deleted, one process could lock the old one and another a new one.
    """
    file = _shared_folder() / f"knowledge-{digest(str(folder.resolve()))}.lock"
    deadline = monotonic() + patience
    with closing(sqlite3.connect(file, timeout=0, check_same_thread=False)) as lock:
        while _is_taken(lock):  # SQLite could wait too, but Ctrl-C would not end that.
            if monotonic() >= deadline:
                raise BusyError(f"Another {rival} is writing to {folder}. Wait for it to end.")
            sleep(_PAUSE)
        yield


def _is_taken(lock: sqlite3.Connection) -> bool:
    """If it is not, it is ours now."""
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def _shared_folder() -> Path:
    """Not `TMPDIR`: an MCP client or cron starts us without it, and a terminal with it."""
    is_usual = os.name == "posix" and os.access("/tmp", os.W_OK)
    return Path("/tmp" if is_usual else tempfile.gettempdir())
