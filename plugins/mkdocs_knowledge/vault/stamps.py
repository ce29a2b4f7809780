"""What a file system says about a file, which changes when the file does."""

import os
from collections.abc import Sequence
from pathlib import Path

Stamp = tuple[int, int, int, int] | None

COARSEST_CLOCK = 2_000_000_000
"""In nanoseconds. A file that is younger than this can change again and keep its stamp."""


def stamps_of(root: Path, paths: Sequence[str]) -> list[Stamp]:
    prefix = f"{root}/"
    return [_stamp(prefix + path) for path in paths]


def is_after(stamp: Stamp, moment: int) -> bool:
    return stamp is None or stamp[0] > moment or stamp[1] > moment


def _stamp(file: str) -> Stamp:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino
