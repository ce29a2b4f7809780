"""Tells lines that were typed as lines from prose that was wrapped to a width."""

import re
from collections.abc import Callable
from itertools import pairwise

_NARROWEST, _USUAL, _WIDEST = 30, 60, 125
"""The widths, in characters, to which people wrap prose."""

_MARGIN = r"[ \t>]*+"
_OTHER_BLOCK = r"[-*+] |\d{1,9}[.)](?: |$)|#{1,6} |\||[-=_*]{3}"
_PARAGRAPH = re.compile(
    rf"^{_MARGIN}[^\n#|].*+(?:\n{_MARGIN}(?!{_OTHER_BLOCK})\S.*+)++"
    r"(?P<underline>\n(?:=++|-++) *+$)?",
    re.MULTILINE,
)
_START = re.compile(rf"{_MARGIN}(?:[-*+] |\d{{1,9}}[.)] )?")
_LABEL = re.compile(r"[*_]*+\w[\w '/-]{0,30}+[*_]*+(?:::?+[*_]*+(?: |$)|：)")
_OPENING = re.compile(r"!?\[\[|#\w|https?://|`\w")
_FIRST_SIGN = re.compile(r"[*_=~\"“(!\[]*+(?:\d++(?=\\))?(.?)")


def break_typed_lines(text: str, source_of: Callable[[str], str]) -> str:
    """End each such line in two spaces. `source_of` returns a line as it was typed."""

    def broken(found: re.Match[str]) -> str:
        return found[0] if found["underline"] else _paragraph(found[0].split("\n"), source_of)

    return _PARAGRAPH.sub(broken, text)


def _paragraph(lines: list[str], source_of: Callable[[str], str]) -> str:
    sources = [source_of(line) for line in lines]
    pairs = list(pairwise(source[_margin(source) :].rstrip() for source in sources))
    width = max((len(line) for line, below in pairs if _is_wrapped(line, below)), default=0)
    for number, (line, below) in enumerate(pairs):
        is_code = _margin(sources[number]) > _margin(lines[number])  # Its token holds its indent.
        if _is_typed_break(line, below, width) and not (is_code or line.endswith("\\")):
            lines[number] += "  "
    return "\n".join(lines)


def _margin(line: str) -> int:
    return next(_START.finditer(line)).end()


def _is_wrapped(line: str, below: str) -> bool:
    """Whether a long line stops in the middle of a sentence."""
    if not _NARROWEST <= len(line) <= _WIDEST or _LABEL.match(below):
        return False
    stops_short = len(line) >= _USUAL and " " in line and (line[-1].isalpha() or line[-1] == ",")
    goes_on = _first_sign(below).islower() and not _OPENING.match(below)
    return stops_short or goes_on or line.count("(") > line.count(")")


def _is_typed_break(line: str, below: str, width: int) -> bool:
    """`width` is that to which the paragraph is wrapped, or zero."""
    is_label = bool(_LABEL.match(below))
    if is_label and _LABEL.match(line):
        return True
    if width and len(line) + len(below.partition(" ")[0]) > width * 2 / 3:
        return False
    sign = _first_sign(below)
    starts_anew = (sign.isalnum() or not sign.isascii()) and not sign.islower()
    return is_label or starts_anew or bool(_OPENING.match(below))


def _first_sign(line: str) -> str:
    return next(_FIRST_SIGN.finditer(line))[1]
