"""Says why YAML is not valid in the terms of whoever typed it. A parser names only the symptom."""

import re
from typing import NamedTuple, TypeAlias

_COMMENT = re.compile(r"(?<!\S)#.*")
_QUOTE = "Put quotes around a value that holds a colon or starts with a symbol"
# What looks right on a screen, each with its cause and its remedy.
_LOOK_ALIKES = {
    r"^ *+[\xa0\u3000]|[:|>\]\"'-][\xa0\u3000]": (
        "it has a no-break space, as in text that is copied from a page",
        "Type a plain space",
    ),
    r"^ *+\t": ("it is indented with a tab", "Indent it with spaces"),
    r"[:-] ++[“”‘’„]": ("it has typographic quotes", "Type plain ones"),
}
_NEARBY = _LOOK_ALIKES | {
    r"^```": ("it has the fence of a code block", "Remove that line"),
    r"^ *+[\w-]++:(?!//)\S": ("a colon has no space after it", "Add one"),
    r"\t": ("it has a tab", "Type a space"),
}
_FAR = next(iter(_LOOK_ALIKES))  # It joins lines into one value, so the parser stops much later.

Place: TypeAlias = tuple[str | int, ...]
"""The way to a value, such as `("education", 0, "degree")`."""


class YamlMistake(NamedTuple):
    line: int
    """From 1."""
    cause: str
    remedy: str


def explain_error(error: Exception, text: str) -> YamlMistake:
    """What made PyYAML raise this for this text."""
    stop = getattr(error, "problem_mark", None)
    start = getattr(error, "context_mark", None) or stop
    lines = _lines(text)[: stop.line + 1 if stop else None]
    first_near = max(0, len(lines) - 2) if stop else 0
    found = _first(lines, {_FAR: _LOOK_ALIKES[_FAR]}) or _first(lines, _NEARBY, first_near)
    cause = getattr(error, "problem", None) or getattr(error, "reason", None) or str(error)
    return found or YamlMistake(start.line + 1 if start else 1, cause, _QUOTE)


def look_alike(text: str) -> YamlMistake | None:
    """For settings, where even one that leaves the YAML valid would change what they mean."""
    return _first(_lines(text), _LOOK_ALIKES)


def _lines(text: str) -> list[str]:
    return [line if line.strip(" \t") else "" for line in _COMMENT.sub("", text).split("\n")]


def _first(
    lines: list[str], slips: dict[str, tuple[str, str]], start: int = 0
) -> YamlMistake | None:
    found = (
        YamlMistake(number, *wording)
        for number, line in enumerate(lines[start:], start + 1)
        for pattern, wording in slips.items()
        if re.search(pattern, line)
    )
    return next(found, None)
