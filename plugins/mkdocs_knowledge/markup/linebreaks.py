"""Tells lines that were typed as lines from prose that was wrapped to a width."""

import re
from collections.abc import Callable
from itertools import pairwise

from mkdocs_knowledge.text.edits import Edit, apply_edits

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
_LABEL = re.compile(r"[*_]*+\w[\w '/-]{0,30}+[*_]*+(?:::?+[*_]*+ |：)")
_OPENING = re.compile(r"!?\[\[|#\w|https?://|`\w")
_FIRST_SIGN = re.compile(r"[*_=~\"“(\[]*+(?:\d++(?=\\))?(.?)")


def break_typed_lines(text: str, source_of: Callable[[str], str]) -> str:
    """End each such line in two spaces. `source_of` returns a line as it was typed."""
    paragraphs = [_Paragraph(f, source_of) for f in _PARAGRAPH.finditer(text) if not f["underline"]]
    widths = [paragraph.width for paragraph in paragraphs if paragraph.width]
    usual = sorted(widths)[len(widths) // 2] if len(widths) > 1 else 0
    return apply_edits(text, (paragraph.broken(usual) for paragraph in paragraphs))


class _Paragraph:
    def __init__(self, found: re.Match[str], source_of: Callable[[str], str]) -> None:
        self._span, self._lines = found.span(), found[0].split("\n")
        self._sources = [source_of(line) for line in self._lines]
        self._pairs = list(pairwise(line[_margin(line) :].rstrip() for line in self._sources))
        self.width = max((len(pair[0]) for pair in self._pairs if _is_wrapped(*pair)), default=0)
        """That to which it is wrapped, or zero if nothing shows that it is."""

    def broken(self, usual_width: int) -> Edit:
        """`usual_width` is that of the note's other prose, for lines that end with sentences."""
        lines = self._lines.copy()
        for number, (line, below) in enumerate(self._pairs):
            width = self.width or (usual_width if len(line) <= _WIDEST else 0)
            is_code = _margin(self._sources[number]) > _margin(lines[number])  # It is one token.
            if _is_typed_break(line, below, width) and not (is_code or line.endswith("\\")):
                lines[number] += "  "
        return Edit(*self._span, "\n".join(lines))


def _margin(line: str) -> int:
    return next(_START.finditer(line)).end()


def _is_wrapped(line: str, below: str) -> bool:
    """Whether a long line stops in the middle of a sentence."""
    is_labelled = _LABEL.match(below) and (_LABEL.match(line) or not below[0].islower())
    if not _NARROWEST <= len(line) <= _WIDEST or is_labelled:
        return False
    stops_short = len(line) >= _USUAL and " " in line and (line[-1].isalpha() or line[-1] == ",")
    goes_on = _first_sign(below).islower() and not _OPENING.match(below)
    return stops_short or goes_on or line.count("(") > line.count(")")


def _is_typed_break(line: str, below: str, width: int) -> bool:
    """`width` is that to which the paragraph is wrapped, or zero."""
    is_label = bool(_LABEL.match(below))
    if is_label and _LABEL.match(line):
        return True
    is_before_link = line[-1:].islower() and below.startswith("[")  # No link is wrapped.
    following = below if is_before_link else below.partition(" ")[0]
    if width and len(line) + len(following) > width * 2 / 3:
        return False
    sign = _first_sign(below)
    starts_anew = (sign.isalnum() or not sign.isascii()) and not sign.islower()
    return is_label or starts_anew or bool(_OPENING.match(below))


def _first_sign(line: str) -> str:
    return next(_FIRST_SIGN.finditer(line))[1]
