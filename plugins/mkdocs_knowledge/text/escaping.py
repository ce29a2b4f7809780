"""Words to Markdown that shows them as they are, in both flavours."""

import re
from collections.abc import Iterator

from mkdocs_knowledge.text.edits import Edit, apply_edits

# What either engine, or our own syntax, could take for markup.
_INLINE_MARKUP = re.compile(
    r"[\\`*\[\]<{|~^$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#|=(?==)|%(?=%)|:(?=//)"
)
_BLOCK_MARKER = re.compile(r"(?:\d{1,9}(?=[.)][\s\]])|(?=[-+][\s\]]|[>#]|!!!|\?\?\?|---|===))")
_TAKES_A_BACKSLASH = "\\`*_#>+-.!"  # In both engines, and without starting a formula.


def as_markdown(words: str) -> str:
    """What to write within a line for these words to be shown as they are."""
    return _INLINE_MARKUP.sub(lambda found: _escaped(found[0]), words)


def at_line_start(markdown: str) -> str:
    """Escaped words that open no list, quote or other block either."""
    return apply_edits(markdown, block_escapes(f"{markdown} ", 0))


def block_escapes(text: str, start: int) -> Iterator[Edit]:
    """Words such as `1. Plan` would start a list."""
    if marker := _BLOCK_MARKER.match(text, start):
        yield Edit(marker.end(), marker.end() + 1, _escaped(text[marker.end()]))


def code_span(code: str) -> str:
    code = code.replace("\n", " ")
    ticks = backticks_around(code, 1)
    is_padded = code[:1] == "`" or code[-1:] == "`" or (code[:1] == code[-1:] == " " != code[1:2])
    padding = " " if is_padded else ""
    return f"{ticks}{padding}{code}{padding}{ticks}"


def backticks_around(code: str, least: int) -> str:
    """More in a row than the code has."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _escaped(character: str) -> str:
    return f"\\{character}" if character in _TAKES_A_BACKSLASH else f"&#{ord(character)};"
