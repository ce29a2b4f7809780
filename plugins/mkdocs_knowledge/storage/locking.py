"""Keeps two processes from changing one folder at once."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.storage.cache import digest


class BusyError(UsageError):
    """Another process holds the lock."""


@contextmanager
def exclusive(folder: Path, rival: str, *, patience: float = 0) -> Iterator[None]:
    """Hold a folder's lock, which ends with its process. Wait `patience` seconds for a rival."""
    from filelock import FileLock, Timeout  # Slow to import, and most commands only read.

    file = _shared_folder() / f"knowledge-{digest(str(folder.resolve()))}.lock"
    lock = FileLock(file, mode=0o666, thread_local=False)  # Several users may share a folder.
    try:
        lock.acquire(timeout=patience, poll_interval=0.02)
    except Timeout:
        raise BusyError(f"Another {rival} is writing to {folder}. Wait for it to end.") from None
    except OSError as error:
        raise UsageError(
            f"{folder} cannot be locked: {file}: {error.strerror}. Have that file removed."
        ) from None
    try:
        yield
    finally:
        lock.release()


def _shared_folder() -> Path:
    """Not `TMPDIR`: an MCP client or cron starts us without it, and a terminal with it."""
    is_usual = os.name == "posix" and os.access("/tmp", os.W_OK)
    return Path("/tmp" if is_usual else tempfile.gettempdir())
