"""The head of a note: the `---` and `+++` blocks that it starts with."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# Editors and templates leave blank lines, byte order marks and comments above a block.
_OPENING = re.compile(
    r"(?:[\s\ufeff\u200b]|%%.*?%%|<!--.*?-->|<%.*?%>)*+(-{3,}|\+{3,})[^\S\n]*(?:yaml|toml|#[^\n]*)?\n",
    re.DOTALL,
)
_CLOSING = {
    "-": re.compile(r"^(?:-{3,}|\.{3})[^\S\n]*(?:\n|\Z)", re.MULTILINE),
    "+": re.compile(r"^\+{3,}[^\S\n]*(?:\n|\Z)", re.MULTILINE),
}
_UNFENCED = re.compile(r"[^\S\n]*+[\w-]++:.*+(?:\n[^\S\n]*+\S.*+)*+")


@dataclass(frozen=True, slots=True)
class HeadBlock:
    text: str
    line: int
    """The number of the text's first line."""
    end: int
    """Where the note goes on after the closing fence."""
    toml: bool = False
    closed: bool = True
    fenced: bool = True
    """MkDocs and Logseq take metadata without fences. To us it is text that may hold a marker."""
    start: int = 0
    """Where the text stands in the note."""


def head_blocks(text: str) -> Iterator[HeadBlock]:
    """Every consecutive block at the start. One that is not closed runs to the end.

    Last come the `key: value` lines that open the note or follow a fence directly.
    """
    position, line = 0, 1
    while opening := _OPENING.match(text, position):
        fence = opening[1][0]
        closing = _CLOSING[fence].search(text, opening.end())
        stop, end = closing.span() if closing else (len(text), len(text))
        line += text.count("\n", position, opening.end())
        start = opening.end()
        yield HeadBlock(text[start:stop], line, end, fence == "+", bool(closing), start=start)
        line += text.count("\n", opening.end(), end)
        position = end
    if not position:
        position = len(text) - len(text.lstrip())
        line += text.count("\n", 0, position)
    if lines := _UNFENCED.match(text, position):
        yield HeadBlock(lines[0], line, lines.end(), fenced=False, start=position)
