"""A line on the terminal that counts what a long job has done."""

import sys
import time

_QUIET_START = 1.0
_INTERVAL = 0.1


class Progress:
    def __init__(self, *, wanted: bool) -> None:
        self._enabled = wanted and sys.stderr.isatty()
        self._due = time.monotonic() + _QUIET_START
        self._stage, self._done, self._total, self._width = "", 0, 0, 0

    def start(self, stage: str, total: int = 0) -> None:
        """Without a total, it only counts."""
        self._stage, self._done, self._total = stage, 0, total

    def advance(self, count: int = 1) -> None:
        self._done += count
        if self._enabled and time.monotonic() >= self._due:
            self._due = time.monotonic() + _INTERVAL
            of_total = f"{min(self._done, self._total):,} of {self._total:,}"
            self._show(f"{self._stage} {of_total if self._total else f'{self._done:,}'}")

    def clear(self) -> None:
        if self._width:
            self._show("")

    def _show(self, line: str) -> None:
        sys.stderr.write(f"{line:<{self._width}}\r")
        sys.stderr.flush()
        self._width = len(line)
