"""Slack's own markup to Markdown."""

import re
from collections.abc import Mapping

from mkdocs_knowledge.convert import escaping

_MARKS = {"*": "**", "_": "*", "~": "~~"}
_SPAN = re.compile(
    r"<(?P<target>[^<>|\n]++)(?:\|(?P<label>[^<>\n]*+))?>"
    r"|`(?P<code>[^`\n]++)`"
    r"|(?<![^\s(])(?P<mark>[*_~])(?!\s)(?P<words>(?:(?!(?P=mark)).)++)(?<!\s)(?P=mark)"
    r"(?![^\s.,;:!?)])"
)
_QUOTE = "&gt; "


def to_markdown(text: str, names: Mapping[str, str]) -> str:
    """`names` are those of users and channels, by their ids."""
    parts = text.split("```")
    if len(parts) % 2 == 0:  # The last fence is never closed, so it is text.
        parts[-2:] = ["```".join(parts[-2:])]
    return escaping.blocks(
        *(
            escaping.fence(_as_typed(part)) if number % 2 else _prose(part, names)
            for number, part in enumerate(parts)
        )
    )


def _prose(text: str, names: Mapping[str, str]) -> str:
    lines, was_quote = [], False
    for line in map(str.strip, text.strip().splitlines()):
        is_quote = line.startswith(_QUOTE)
        words = escaping.at_line_start(_spans(line.removeprefix(_QUOTE).lstrip(), names))
        lines += [""] * (was_quote and not is_quote) + ["> " * is_quote + words]
        was_quote = is_quote
    paragraphs = (each.strip("\n") for each in "\n".join(lines).split("\n\n"))
    return escaping.blocks(*(each.replace("\n", escaping.HARD_BREAK) for each in paragraphs))


def _spans(text: str, names: Mapping[str, str]) -> str:
    parts, position = [], 0
    for span in _SPAN.finditer(text):
        before = escaping.inline(_unescaped(text[position : span.start()]))
        parts += [before[:-1] + "\\!" if before.endswith("!") else before, _span(span, names)]
        position = span.end()
    return "".join(parts) + escaping.inline(_unescaped(text[position:]))


def _span(span: re.Match[str], names: Mapping[str, str]) -> str:
    if span["code"]:
        return f"`{_as_typed(span['code'])}`"
    if span["mark"]:
        return _MARKS[span["mark"]] + _spans(span["words"], names) + _MARKS[span["mark"]]
    target, label = _unescaped(span["target"]), _unescaped(span["label"] or "")
    match target[0]:
        case "@" | "#":
            return escaping.phrase(target[0] + (names.get(target[1:]) or label or target[1:]))
        case "!":
            return escaping.phrase(label or f"@{target[1:]}")
    return escaping.link(escaping.phrase(label), target) if label else escaping.inline(target)


def _as_typed(code: str) -> str:
    """Slack makes links of addresses even in code."""
    return _unescaped(re.sub(r"<(?:[^<>|]*+\|)?([^<>]*+)>", r"\1", code))


def _unescaped(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
