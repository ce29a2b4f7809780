"""Retries a call that may fail for a while."""

from collections.abc import Callable
from time import sleep
from typing import TypeVar

_Result = TypeVar("_Result")
_Error = TypeVar("_Error", bound=Exception)


def retry(
    call: Callable[[], _Result],
    on: type[_Error],
    attempts: int,
    pause: Callable[[_Error, int], float | None],
) -> _Result:
    """Return the result of `call`, trying it up to `attempts` times while it raises `on`.

    `pause` gets the error and the number of failures so far. It returns the seconds to wait,
    or None to give up. The last error is raised.
    """
    for failures in range(1, attempts):
        try:
            return call()
        except on as error:
            if (seconds := pause(error, failures)) is None:
                raise
            sleep(seconds)
    return call()
