"""Writes the intermediate Markdown of an item. Its output is a stored format: do not change it.

No note holds this Markdown, since `sanitise` parses it and writes it anew with `text.escaping`.
But item hashes, and the keys of mails without an id, are taken of these bytes, so any change here
makes a new version of every item that it touches.
"""

import re
from collections.abc import Sequence
from urllib.parse import quote

from mkdocs_knowledge.text.escaping import code_block

_ADDRESS = r"https?://(?=\w)(?:[^\s<>\[\]|\"`\\%()]|%(?!%)|\([^\s<>\[\]|\"`\\%()]*+\))+(?<![.,;:!?'*_~’”»])"
_SIGN = (
    r"[\\`*\[\]|$^<]|(?<![^\W_])_|_(?![^\W_])|(?<![^\W_])#|&(?=#?\w+;)|(?<=\])\("
    r"|%(?=%)|(?<=%)%|=(?==)|(?<==)=|~(?=~)|(?<=~)~"
    # The wiki would take a backslash for a part of a bare address, so these are not left bare.
    r"|(?:(?<=http)|(?<=https)):(?=//)|(?<=www)\.(?![\w./-]{0,200}+[,;:!?)]?(?:\s|$)(?<!_\s)(?<!_))"
)
_SIGNS = re.compile(_SIGN)
_SIGNS_AND_ADDRESSES = re.compile(rf"(?P<address>(?<![A-Za-z0-9]){_ADDRESS})|{_SIGN}")
_BLOCK_START = re.compile(r"^( *)(?:(\d{1,9})(?=[.)](?:\s|$))|(?=>|[-+](?:[-\s]|$)|=\s*$|:-))")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")
_BLANK_LINES = re.compile(r"\n{2,}")
_UNSAFE_IN_ADDRESS = re.compile(r"[\s<>()\[\]\\`\"|$]|%(?![0-9A-Fa-f]{2})")
HARD_BREAK = "  \n"


def plain(text: str) -> str:
    """Escape plain text, and keep its paragraphs, line breaks and indentation."""
    lines = "\n".join(_line(line) for line in _CONTROL.sub("", text).splitlines())
    paragraphs = _BLANK_LINES.split(lines.strip("\n"))
    return "\n\n".join(paragraph.replace("\n", HARD_BREAK) for paragraph in paragraphs)


def phrase(text: str) -> str:
    """Escape words that stay on one line, such as a name, a heading or a link's label."""
    return at_line_start(inline(one_line(text), link_addresses=False))


def one_line(text: str) -> str:
    """Collapse white space, and remove control characters."""
    return " ".join(_CONTROL.sub("", text).split())


def inline(text: str, *, link_addresses: bool = True) -> str:
    """Escape text within a line. URLs become autolinks, if `link_addresses`."""
    pattern = _SIGNS_AND_ADDRESSES if link_addresses else _SIGNS
    return pattern.sub(_escaped, _CONTROL.sub("", text))


def at_line_start(escaped: str) -> str:
    """Also escape what would open a list, a quote or a rule."""
    return _BLOCK_START.sub(r"\1\2\\", escaped, count=1)


def link(label: str, address: str) -> str:
    """Return a link. `label` is Markdown already."""
    return f"[{label}]({_UNSAFE_IN_ADDRESS.sub(lambda sign: quote(sign[0]), address.strip())})"


def fence(code: str, language: str = "") -> str:
    return code_block(code.strip("\n"), language)


def quoted(markdown: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in markdown.split("\n"))


def table(rows: Sequence[Sequence[str]]) -> str:
    """Return a table whose first row is the header. The cells are Markdown already."""
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def facts(values: dict[str, str]) -> str:
    """Return a `**label:** value` line for each value, which is Markdown already."""
    return HARD_BREAK.join(f"**{label}:** {value}" for label, value in values.items() if value)


def section(heading: str, markdown: str) -> str:
    """Return Markdown under a heading, or nothing if it is empty."""
    return f"## {heading}\n\n{markdown}" if markdown else ""


def blocks(*parts: str) -> str:
    """Join the parts that are not empty with blank lines."""
    return "\n\n".join(filter(None, parts))


def _line(line: str) -> str:
    line = line.expandtabs(4).rstrip()
    words = line.lstrip(" ")
    return "\u00a0" * (len(line) - len(words)) + at_line_start(inline(words))


def _escaped(found: re.Match[str]) -> str:
    if found.lastgroup:
        return f"<{found[0]}>"
    return "&lt;" if found[0] == "<" else f"\\{found[0]}"  # `\<!--` would still open a comment.
