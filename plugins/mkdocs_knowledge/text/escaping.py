"""Writes text as Markdown, so that it is shown as it is.

One pattern says what needs an escape. Items' hashes are taken of what `inline`, `phrase`, `plain`
and the block functions return, so a change to their output makes a new version of stored items.
"""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from mkdocs_knowledge.text.cleaning import inert_url
from mkdocs_knowledge.text.edits import Edit, apply_edits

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

# Python-Markdown's extensions also read attribute lists and subscripts.
_SIGNS_OF_BOTH_FLAVOURS = re.compile(rf"{_SIGN}|[{{~]")
# An underscore within a word, and an ampersand that starts no entity, mean nothing in CommonMark.
_COMMONMARK = re.compile(r"[\\`*\[\]<~_&](?<![^\W_]_)(?<!&(?= ))")
_BLOCK_MARKER = re.compile(r"(?:\d{1,9}(?=[.)][\s\]])|(?=[-+][\s\]]|[>#]|!!!|\?\?\?|---|===))")
_TAKES_A_BACKSLASH = "\\`*_#>+-.!"  # In both engines, and without starting a formula.

_KEPT = re.compile(r"(?P<address>https?://[^\s<>\"\[\]`]*[\w/=])|~~(?P<struck>\w[^~]{0,300}\w)~~")
_AFTER_A_BRACE = re.compile(r"(?<=\{)[{%.:]")  # An attribute list, or a template's tag.
_NEEDLESS = re.compile(
    r"\\\\"  # An escaped backslash, which is passed over.
    r"|(?P<bare>(?<![\[\]!^])(?!\A\\\[\D\\\](?: |\Z))\\\[(?![! ])[^\\\[\]]++\\\](?!:|\\[\[\]])"
    r"|(?<=\S )(?:(?:\\[*_=~^#])++|\\\|)(?= )|\\\$(?=\d)|\\#(?=\d++(?:[ ,.:)]|\Z))"
    r"|(?<=\w)\\\^(?=\w)|&lt;(?==? |[\d.]++ ))|(?P<rule>(?:\\=){3,}+)"
)
_LONE_TAG = re.compile(r"\A(?:</?\w+ ?/?>\s*?\n)*(?:</?\w+ ?/?>\Z)?")
_LANGUAGE = re.compile(r"[A-Za-z][\w+#-]{0,30}(?!\S)")
_INLINE_QUERY = re.compile(r"\A(?=\$?= *[^\s=>~<:])")  # After a space, no page runs it.
# A page or an editor would run these, and a diagram can load an image from anywhere.
_ACTIVE_LANGUAGES = ("mermaid", "dataview", "datacore", "query", "base", "tasks", "run-", "ad-")


def as_markdown(words: str) -> str:
    """Escape words within a line, for both flavours."""
    return _SIGNS_OF_BOTH_FLAVOURS.sub(lambda found: _escaped(found[0]), words)


def as_commonmark(words: str) -> str:
    """Escape words for a reader outside the wiki: with backslashes, and none for our own syntax."""
    return _COMMONMARK.sub(r"\\\g<0>", words)


def at_line_start(markdown: str) -> str:
    """Also escape a marker that would open a list, a quote or another block."""
    return apply_edits(markdown, block_escapes(f"{markdown} ", 0))


def block_escapes(text: str, start: int) -> Iterator[Edit]:
    """Yield the edit that keeps words such as `1. Plan` at `start` from opening a block."""
    if marker := _BLOCK_MARKER.match(text, start):
        yield Edit(marker.end(), marker.end() + 1, _escaped(text[marker.end()]))


def code_span(code: str) -> str:
    code = _INLINE_QUERY.sub(" ", code.replace("\n", " "))
    ticks = backticks_around(code, 1)
    is_padded = code[:1] == "`" or code[-1:] == "`" or (code[:1] == code[-1:] == " " != code[1:2])
    padding = " " if is_padded else ""
    return f"{ticks}{padding}{code}{padding}{ticks}"


def backticks_around(code: str, least: int) -> str:
    """Return a run of backticks that is longer than any in the code."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _escaped(character: str) -> str:
    return f"\\{character}" if character in _TAKES_A_BACKSLASH else f"&#{ord(character)};"


def inline_text(words: str, *, links: bool = True) -> str:
    """Escape a note's words within a line, as little as the `obsidian` flavour allows.

    URLs and strikethrough stay, if `links`.
    """
    words = words.replace("\n", " ")
    parts, position = [], 0
    for kept in _KEPT.finditer(words) if links else ():
        parts.append(_escaped_words(words[position : kept.start()]))
        address = kept["address"]
        parts.append(
            f"<{inert_url(address)}>" if address else f"~~{_escaped_words(kept['struck'])}~~"
        )
        position = kept.end()
    escaped = "".join(parts) + _escaped_words(words[position:])
    return _NEEDLESS.sub(_unescaped, escaped) if links else escaped


def paragraph_text(inlines: str) -> str:
    """Return escaped lines as one paragraph, in which none opens another block."""
    lines = (line.lstrip(" \t") for line in inlines.split("\n") if line.strip(" \t"))
    return "\n".join(map(line_start, _LONE_TAG.sub("", "\n".join(lines)).split("\n"))).rstrip(" \t")


def code_block(code: str, info: str) -> str:
    """Return a fenced block. A language that would be run becomes `text`."""
    language = found[0] if (found := _LANGUAGE.match(info)) else ""
    language = "text" if is_active(language) else language
    fence, lines = backticks_around(code, 3), code.removesuffix("\n")
    return f"{fence}{language}\n{lines}\n{fence}"


def is_active(language: str) -> bool:
    """Whether a page or an editor would run a code block in this language."""
    return language.lower().startswith(_ACTIVE_LANGUAGES)


def _escaped_words(words: str) -> str:
    return _AFTER_A_BRACE.sub(r"\\\g<0>", inline(words, link_addresses=False))


def _unescaped(found: re.Match[str]) -> str:
    if not found.lastgroup:
        return found[0]
    return "\\" * bool(found["rule"]) + found[0].replace("\\", "").replace("&lt;", "<")


def plain(text: str) -> str:
    """Escape plain text, and keep its paragraphs, line breaks and indentation."""
    lines = "\n".join(_line(line) for line in _CONTROL.sub("", text).splitlines())
    paragraphs = _BLANK_LINES.split(lines.strip("\n"))
    return "\n\n".join(paragraph.replace("\n", HARD_BREAK) for paragraph in paragraphs)


def phrase(text: str) -> str:
    """Escape words that stay on one line, such as a name, a heading or a link's label."""
    return line_start(inline(one_line(text), link_addresses=False))


def one_line(text: str) -> str:
    """Collapse white space, and remove control characters."""
    return " ".join(_CONTROL.sub("", text).split())


def inline(text: str, *, link_addresses: bool = True) -> str:
    """Escape text within a line. URLs become autolinks, if `link_addresses`."""
    pattern = _SIGNS_AND_ADDRESSES if link_addresses else _SIGNS
    return pattern.sub(_backslashed, _CONTROL.sub("", text))


def line_start(escaped: str) -> str:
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
    return "\u00a0" * (len(line) - len(words)) + line_start(inline(words))


def _backslashed(found: re.Match[str]) -> str:
    if found.lastgroup:
        return f"<{found[0]}>"
    return "&lt;" if found[0] == "<" else f"\\{found[0]}"  # `\<!--` would still open a comment.
