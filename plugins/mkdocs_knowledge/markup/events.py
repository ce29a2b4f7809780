"""Asks the CommonMark parser where things are."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark

OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES

_MARGIN = r"\n((?:[ \t>]|[-*+] |\d{1,9}[.)] )*+)"
_ONE_LINE_BLOCK = re.compile(rf"{_MARGIN}(?:```++(?!.*`)|~~~|(?<=[> ])\[!).*")
_ADMONITION = re.compile(r"\n([ \t>]*+)(?:!!!|\?\?\?|===[!+]* |: ).*")
_RAW_HTML = re.compile(r"<(?=[!?]|(?i:pre|script|style|textarea))")
_QUOTES = re.compile(r"(?: {0,3}> ?)*+")


def events(text: str) -> Iterator[tuple[Any, int, int]]:
    """Yield each of the parser's events, with its range in bytes of UTF-8."""
    for event, span in pyromark.events_with_range(text, options=OPTIONS):
        yield event, span["start"], span["end"]


def indented_code(text: str) -> list[tuple[int, int]]:
    """Return the span of each block of indented code, and of what looks like one in a fence."""
    if "    " not in text and "\t" not in text:
        return []
    outline = _outline(text)
    if "<pre><code>" not in pyromark.html(outline, options=OPTIONS):  # Much quicker than events.
        return []
    data, lines = outline.encode(), [line.span() for line in re.finditer("(?m)^.*", text)]
    spans, position, line = [], 0, -1  # The outline starts with a line of its own.
    for event, start, end in events(outline):
        if event == {"Start": {"CodeBlock": "Indented"}}:
            line += data.count(b"\n", position, start)
            position = start
            last = line + data[start:end].rstrip().count(b"\n")
            spans.append((next(_QUOTES.finditer(text, lines[line][0])).end(), lines[last][1]))
    return spans


def _outline(text: str) -> str:
    """Return the same lines, spelt so that the parser sees the blocks that both flavours have.

    A fence or a raw element may be a part of a comment, so neither may swallow what follows it.
    A callout's title ends with its line, and an admonition holds what is indented, as an item does.
    """
    text = "\n" + text.encode(errors="replace").decode()
    text = _ONE_LINE_BLOCK.sub(r"\n\1# x", text)
    return _RAW_HTML.sub("x", _ADMONITION.sub(r"\n\1-   x", text))
