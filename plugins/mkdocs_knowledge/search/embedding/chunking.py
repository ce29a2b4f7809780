"""Cuts a text into chunks that a model can read whole."""

import re
from collections.abc import Callable, Iterator
from math import ceil

_BREAKS = tuple(map(re.compile, (r"\n", r"[.!?]\s|[。！？]", r"\s")))
"""Best first."""


def chunks(text: str, tokens: Callable[[str], int], limit: int) -> Iterator[str]:
    """They are of about equal length, and together they are the text."""
    count = tokens(text)
    if count <= limit or len(text) < 2:
        yield text
        return
    parts = ceil(count / (0.9 * limit))  # The room is for moving a cut to a break.
    cut = _break_near(text, len(text) * (parts // 2) // parts, len(text) // parts // 3)
    yield from chunks(text[:cut], tokens, limit)
    yield from chunks(text[cut:], tokens, limit)


def _break_near(text: str, place: int, reach: int) -> int:
    for pattern in _BREAKS:
        ends = [found.end() for found in pattern.finditer(text, place - reach, place + reach)]
        if ends:
            return min(ends, key=lambda end: abs(end - place))
    return max(place, 1)
