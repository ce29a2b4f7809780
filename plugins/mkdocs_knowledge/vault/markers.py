"""The lines that make a note private or shareable.

They are read line by line, not as YAML, so that no mistake in the frontmatter can hide one.
Doubt means private: anything that looks like a marker counts against publishing, and only an
exact one counts for it.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os.path import commonprefix

from mkdocs_knowledge.vault.head import Block

# Each marker, with the value that makes a note private.
_MARKERS = {"shareable": False, "publish": False, "draft": True, "private": True}
# Other tools' keys. They also hold dates and names, so only a plain `false` counts.
_FOREIGN_MARKERS = frozenset({"published", "public", "share", "dgpublish"})
_OPT_IN = re.compile(r"""(["']?)(?:shareable|publish)\1\s*(?::\s|=)""", re.IGNORECASE)
_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)

_PAIR = re.compile(r"""[\s?*-]*+(?:[&!]\S*+\s++)*+["']?([\w .-]{3,24}+)["']?\s*+(?:[:=]+(.*)|$)""")
_FLOW_SEPARATORS = re.compile(r"[{},]")
_TYPOGRAPHY = str.maketrans("‘’“”", "''\"\"", "\u200b\ufeff\u00ad")


@dataclass(frozen=True, slots=True)
class Marking:
    """What a head says about publishing."""

    shareable: bool
    reason: str
    line: int = 1
    doubtful: bool = False
    source: str = ""
    """The folder's file that says so, if the note itself does not."""


def read_marking(blocks: Sequence[Block]) -> Marking | None:
    """The verdict of all markers together, or None if there is none."""
    markings = [marking for block in blocks for marking in _markings(block, block is blocks[0])]
    private = next((marking for marking in markings if not marking.shareable), None)
    if private is None:
        return markings[0] if markings else None
    if other := next((marking for marking in markings if marking.shareable), None):
        return Marking(False, f"{private.reason} conflicts with {other.reason}", private.line, True)
    return private


def is_true(value: str) -> bool:
    return _TRUTHS.get(value.lower(), False)


def _markings(block: Block, first: bool) -> Iterator[Marking]:
    oddity = _oddity(block, first)
    may_opt_in = block.fenced and not oddity
    for number, line in enumerate(block.text.splitlines(), block.line):
        for key, value in _pairs(line):
            is_prose = not block.fenced and value not in _TRUTHS  # Such as "Draft: a letter".
            if is_prose or not (marking := _judge(key, value, number)):
                continue
            if not marking.shareable and oddity:
                yield Marking(False, f"{marking.reason} {oddity}", number, doubtful=True)
            elif not marking.shareable or (may_opt_in and _OPT_IN.match(line)):
                yield marking


def _oddity(block: Block, first: bool) -> str:
    if not block.closed:
        return "in a block that is never closed"
    if first:
        return ""
    return "in a second frontmatter block" if block.fenced else "below the frontmatter"


def _pairs(line: str) -> Iterator[tuple[str, str]]:
    """What could be a key and a value on this line, as YAML, TOML or a slip of the pen."""
    if not line.isascii():
        line = unicodedata.normalize("NFKC", line).translate(_TYPOGRAPHY)
    line = line.partition(" #")[0]
    in_flow = "{" in line or line.rstrip().endswith(("}", ","))
    for part in _FLOW_SEPARATORS.split(line) if in_flow else (line,):
        if not (pair := _PAIR.match(part)):
            continue
        if pair[2] is not None:
            yield pair[1], pair[2].strip(" \t\"'").lower()
        elif (words := pair[1].lower().split()) and len(words) == 2 and words[1] in _TRUTHS:
            yield words[0], words[1]  # The colon is missing.
        elif part.startswith("? "):
            yield pair[1], ""  # YAML's other way to write a key, with its value on the next line.


def _judge(key: str, value: str, line: int) -> Marking | None:
    if not (name := _marker_meant(key)):
        return None
    key, truth = key.strip(), _TRUTHS.get(value)
    if name in _FOREIGN_MARKERS:
        return Marking(False, f"`{key}: {value}`", line) if truth is False else None
    exact = key.lower() == name
    spelling = "" if exact else f" (read as `{name}`)"
    if truth is None:
        return Marking(False, f"`{key}`{spelling} is neither true nor false", line, doubtful=True)
    if truth is _MARKERS[name]:
        return Marking(False, f"`{key}: {value}`{spelling}", line, doubtful=not exact)
    return Marking(True, f"`{key}: {value}`", line) if exact and truth else None


@lru_cache(maxsize=1024)
def _marker_meant(key: str) -> str | None:
    letters = "".join(filter(str.isalpha, key.lower())).removeprefix("is")
    if letters in _FOREIGN_MARKERS:
        return letters
    return next((name for name in _MARKERS if _within_one_edit(letters, name)), None)


def _within_one_edit(typed: str, meant: str) -> bool:
    """Whether at most one letter is missing, extra, wrong or swapped with the next."""
    shared = len(commonprefix([typed, meant]))  # noqa: RUF071 - these are words, not paths
    typed, meant = typed[shared:], meant[shared:]
    swapped = typed[1::-1] + typed[2:]
    return typed[1:] in (meant, meant[1:]) or meant[1:] == typed or meant == swapped
