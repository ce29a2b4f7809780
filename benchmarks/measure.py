"""Times calls and processes. Measuring a process needs Linux."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

PROGRAMS = Path(sys.executable).parent


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of the largest process."""
    output: str


def seconds(action: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def repeat(action: Callable[[], object], runs: int) -> list[float]:
    """Return the seconds of each of several calls."""
    return [seconds(action) for _ in range(runs)]


def medians(runs: Sequence[Usage]) -> tuple[float, float]:
    """Return the median seconds, and the median seconds of CPU."""
    return median(run.seconds for run in runs), median(run.cpu_seconds for run in runs)


def knowledge(
    *arguments: object, cwd: Path | None = None, stdin: str = "", worst_status: int = 0
) -> Usage:
    command = [PROGRAMS / "knowledge", *arguments]
    return process(command, cwd=cwd, stdin=stdin, worst_status=worst_status)


def process(
    command: Sequence[object],
    *,
    cwd: Path | None = None,
    stdin: str = "",
    worst_status: int = 0,
    on_start: Callable[[int], None] = lambda _: None,
) -> Usage:
    """Run a command, and stop the benchmark if it fails. `on_start` gets its process id."""
    words = [str(word) for word in command]
    with tempfile.TemporaryDirectory() as folder:
        given, output, errors = (Path(folder, name) for name in ("in", "out", "err"))
        given.write_text(stdin)
        with given.open() as source, output.open("w") as out, errors.open("w") as err:
            start = time.perf_counter()
            child = subprocess.Popen(words, cwd=cwd, stdin=source, stdout=out, stderr=err)
            on_start(child.pid)
            _, status, usage = os.wait4(child.pid, 0)
            elapsed = time.perf_counter() - start
        child.returncode, log = os.waitstatus_to_exitcode(status), errors.read_text()
        if not 0 <= child.returncode <= worst_status or "Traceback (most recent" in log:
            raise SystemExit(f"Failed: {' '.join(words)}\n{log}")
        cpu = usage.ru_utime + usage.ru_stime
        return Usage(elapsed, cpu, usage.ru_maxrss / 1024, output.read_text())
