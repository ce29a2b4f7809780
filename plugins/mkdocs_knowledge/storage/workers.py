"""Spreads work over the machine's cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any, TypeVar

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_MOST_WORKERS = 8
_BATCH = 400
_task: Callable[[Any], Any]


def can_fork() -> bool:
    """A forked worker starts at once, and has all that we have in memory. Elsewhere, or beside
    other threads, it is not safe, and workers are spawned."""
    wanted = multiprocessing.get_start_method(allow_none=True) != "spawn"
    return wanted and sys.platform == "linux" and threading.active_count() == 1


def spread(task: Callable[[_Job], _Result], jobs: Sequence[_Job]) -> Iterator[_Result]:
    """Like `map`. Jobs and results are pickled, and so is the task unless `can_fork()`."""
    done = 0
    if (count := min(_cores(), len(jobs), _MOST_WORKERS)) > 1:
        try:
            for done, result in enumerate(_in_workers(task, jobs, count), 1):  # noqa: B007
                yield result
        except (BrokenProcessPool, NotImplementedError, BlockingIOError, PermissionError):
            pass  # A worker was killed, or this system allows none. The rest is done here.
    yield from map(task, jobs[done:])


def forked_map(task: Callable[[_Job], _Result], jobs: Sequence[_Job]) -> list[_Result]:
    """For many small jobs on what is in memory. Only the results are pickled."""
    starts = range(0, len(jobs), _BATCH)
    each = spread if can_fork() and len(starts) > 2 else map
    batches = each(lambda start: list(map(task, jobs[start : start + _BATCH])), starts)
    return [result for batch in batches for result in batch]


def _in_workers(
    task: Callable[[_Job], _Result], jobs: Sequence[_Job], count: int
) -> Iterator[_Result]:
    context = multiprocessing.get_context("fork" if can_fork() else "spawn")
    pool = ProcessPoolExecutor(count, context, _start, (task,))
    try:
        yield from pool.map(_run, jobs)
    finally:
        pool.shutdown(cancel_futures=True)


def _start(task: Callable[[Any], Any]) -> None:
    global _task
    _task = task
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    """A worker must not outlive a build that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(job: Any) -> Any:
    return _task(job)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
