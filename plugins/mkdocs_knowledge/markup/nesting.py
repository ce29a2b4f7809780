"""Refuses markup that is nested so deeply that parsing it would take quadratic time."""

import re

from mkdocs_knowledge.limits import HTML_DEPTH, MARKUP_DEPTH

_CONTAINERS = re.compile(
    rf"\n(?=[-*+>\d \t.)]{{{MARKUP_DEPTH}}})"  # A quick look rules out most lines.
    rf"(?:[ \t]*+(?:>|[-*+] |\d{{1,9}}[.)] )){{{MARKUP_DEPTH + 1}}}"
)
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*+)[^<>]*+(?<!/)>")
# The elements that have no end tag, or end by themselves.
_FLAT = frozenset("br hr img input source col wbr meta link p li dd dt td th tr option a".split())


class TooDeepError(Exception):
    """The message completes "the note …"."""


def check_markdown(text: str) -> None:
    if _CONTAINERS.search(f"\n{text}"):
        raise TooDeepError(f"nests quotes or lists more than {MARKUP_DEPTH} deep")


def check_html(html: str) -> None:
    if html.count("<") <= HTML_DEPTH:
        return
    depth = 0
    for closing, name in _TAG.findall(html):
        if name.lower() not in _FLAT:
            depth = max(0, depth + (-1 if closing else 1))
            if depth > HTML_DEPTH:
                raise TooDeepError(f"nests elements more than {HTML_DEPTH:,} deep")
