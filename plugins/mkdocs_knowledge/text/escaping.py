"""Escapes text and code for Markdown, so that it is shown as it is."""

import re
from collections.abc import Iterator

from mkdocs_knowledge.text.cleaning import inert_url
from mkdocs_knowledge.text.edits import Edit, apply_edits

# What either engine, or our own syntax, could take for markup.
_INLINE_MARKUP = re.compile(
    r"[\\`*\[\]<{|~^$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#|=(?==)|%(?=%)|:(?=//)"
)
# An underscore within a word, and an ampersand that starts no entity, mean nothing in CommonMark.
_COMMONMARK = re.compile(r"[\\`*\[\]<~_&](?<![^\W_]_)(?<!&(?= ))")
_BLOCK_MARKER = re.compile(r"(?:\d{1,9}(?=[.)][\s\]])|(?=[-+][\s\]]|[>#]|!!!|\?\?\?|---|===))")
_TAKES_A_BACKSLASH = "\\`*_#>+-.!"  # In both engines, and without starting a formula.

_KEPT = re.compile(r"(?P<address>https?://[^\s<>\"\[\]`]*[\w/=])|~~(?P<struck>\w[^~]{0,300}\w)~~")
# Beside a link or a footnote, these would make it an image, an address or a definition.
# After a star or an equals sign, `#` opens a tag.
_JOINS_A_NEIGHBOUR = re.compile(r"\A[(:]|!\Z|(?<=[*=>])#")
# As a bare address, it would take the escape in and show it.
_HOST_WITH_AN_ESCAPE = re.compile(r"www\.(?=\S{0,300}?(?:&#\d|\\(?!_)))")
# A numbered entity is safe anywhere, but hard to read. After a space, no address can swallow a
# backslash, so the commonest signs get one there.
_LEGIBLE = (
    (re.compile(r"(?<= )&#91;(\w[\w ,-]*+)&#93;(?=[ ,.;]|\Z)"), r"\\[\1\\]"),
    (re.compile(r"(?<= )&#123;"), r"\\{"),
    (re.compile(r"(?<= )&#124;(?= )"), r"\\|"),
    (re.compile("&#60;"), "&lt;"),
    (re.compile("&#38;"), "&amp;"),
)
_OPENS_A_BLOCK = re.compile(r"^(\d{1,9}(?=[.)](?:\s|$))|(?=[-+>#=:]))(.)", re.MULTILINE)
_LONE_TAG = re.compile(r"\A(?:</?\w+ ?/?>\s*?\n)*(?:</?\w+ ?/?>\Z)?")
_LANGUAGE = re.compile(r"[A-Za-z][\w+#-]{0,30}(?!\S)")
# A page or an editor would run these, and a diagram can load an image from anywhere.
_ACTIVE_LANGUAGES = ("mermaid", "dataview", "datacore", "query", "base", "tasks", "run-", "ad-")


def as_markdown(words: str) -> str:
    """Escape words within a line, for both flavours."""
    return _INLINE_MARKUP.sub(lambda found: _escaped(found[0]), words)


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
    code = code.replace("\n", " ")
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
    """Escape imported words within a line. URLs and strikethrough stay, if `links`."""
    words = words.replace("\n", " ")
    if not links:
        return _escaped_words(
            words
        )  # In a link's label, even an escaped bracket misleads some readers.
    parts, position = [], 0
    for kept in _KEPT.finditer(words):
        parts.append(_escaped_words(words[position : kept.start()]))
        address = kept["address"]
        parts.append(
            f"<{inert_url(address)}>" if address else f"~~{_escaped_words(kept['struck'])}~~"
        )
        position = kept.end()
    return _legible("".join(parts) + _escaped_words(words[position:]))


def paragraph_text(inlines: str) -> str:
    """Return escaped lines as one paragraph, in which none opens another block."""
    lines = "\n".join(filter(None, (line.strip(" \t") for line in inlines.split("\n"))))
    return _OPENS_A_BLOCK.sub(r"\1\\\2", _LONE_TAG.sub("", lines))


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
    # Imports have one flavour. In it a price can stay legible, and an address can swallow the
    # backslash before a backtick.
    escaped = as_markdown(words).replace("&#36;", "\\$").replace("\\`", "&#96;")
    return _HOST_WITH_AN_ESCAPE.sub(r"www\\.", _JOINS_A_NEIGHBOUR.sub(r"\\\g<0>", escaped))


def _legible(escaped: str) -> str:
    for entities, spelling in _LEGIBLE:
        escaped = entities.sub(spelling, escaped)
    return escaped
