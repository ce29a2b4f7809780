"""How far the lists and admonitions around a line are indented.

A fence ends with the list item or admonition that holds it, and finding that end needs this.
"""

import re

_LINE = re.compile(
    r"^([ \t]*+)(?=\S)(?:((?:[-*+]|\d{1,9}[.)])[ \t]{1,4})"
    r"|(!!!|\?\?\?|===[!+]* |: |\[\^[^\]\n]+\]:))?",
    re.MULTILINE,
)
TAB_STOP = 4


def width(indentation: str) -> int:
    return len(indentation.expandtabs(TAB_STOP))


class Containers:
    """Follows a text from start to end, and reads only as far as it is asked to."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0
        self._indents: list[int] = []

    def indent_at(self, line_start: int, own_indent: int) -> int:
        """The column where the content of the innermost container around this line starts."""
        self.skip(line_start, line_start)
        return next((indent for indent in reversed(self._indents) if indent <= own_indent), 0)

    def skip(self, start: int, end: int) -> None:
        """Read up to a block of code, and leave out the block itself."""
        for line in _LINE.finditer(self._text, self._position, start):
            indent = width(line[1])
            while self._indents and indent < self._indents[-1]:
                self._indents.pop()
            if line.lastindex != 1:
                self._indents.append(width(line[0]) if line[2] else indent + TAB_STOP)
        self._position = max(self._position, end)
