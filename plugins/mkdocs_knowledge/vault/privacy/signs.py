"""Finds the signs of privacy in a note: markers in their place or out of it, and tags."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mkdocs_knowledge.markup.inline import INLINE
from mkdocs_knowledge.markup.regions import COMMENTS, regions
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.vault.frontmatter.blocks import HeadBlock, head_blocks
from mkdocs_knowledge.vault.privacy.markers import (
    PRIVATE_LEVELS,
    TRUTHS,
    Marking,
    is_private_tag,
    read_marking,
    stray_marking,
)

# A quick look for each of these spares most notes the closer one.
_VALUE = rf"""[ \t"'*\[]*+(?i:{"|".join(sorted({*TRUTHS, *PRIVATE_LEVELS}))})\b"""
_HINTS = tuple(
    map(re.compile, (f":(?::|{_VALUE})", f"={_VALUE}", "#(?i:privat|confidential|vertraulich)"))
)
_KEY_HINT = re.compile(r"privat|confidential|password")

_FENCE = re.compile(
    r"\S{0,3}?(?:[-+_=~;*–—−]{2,}+|[–—−]|- - -)(?:json|yaml|toml)?|(?:<{7}|>{7}|\|{7}).*|[{}],?"
)
_DATA = re.compile(r"""\s*+(?:["'{]*+[\w -]{1,40}+["']?\s*+[:=]|- |[\]}])|\s++\S""")
_PREAMBLE = re.compile(r"\s*+(?:#|!\[|\[\[|<|%%)")
_FIELD = re.compile(r"(?:^[\s>*+-]*+|[\[(])(\*{0,2}[\w -]{3,24}+\*{0,2}::[^\])]*+)")
_UNLISTED = re.compile(
    r"""^[ {"']*+unlisted["']? *+[:=]++[ "']*+(?:true|yes|on|1)\b""", re.IGNORECASE | re.MULTILINE
)
_COMMENT_MARKS = re.compile(r"%%|<!--|-->")


def marking_of(text: str, head: Sequence[HeadBlock] | None = None) -> Marking | None:
    """Return what a note says about itself, if anything. `head` are its blocks, if known."""
    blocks = list(head_blocks(text)) if head is None else head
    start = blocks[-1].end if blocks else 0
    return read_marking(blocks, _in_body(text[start:], text.count("\n", 0, start) + 1))


def is_marked_unlisted(text: str, head: Sequence[HeadBlock]) -> bool:
    """Whether a line says `unlisted: true`, even in broken frontmatter or as an inline field."""
    if "nlisted" not in text:
        return False
    in_head = any(_UNLISTED.search(block.text) for block in head)
    return in_head or bool(_UNLISTED.search(_without_code(text)))


def _in_body(body: str, first_line: int) -> Iterator[Marking]:
    if not any(hint.search(body) for hint in _HINTS) and not _KEY_HINT.search(body, 0, 1000):
        return
    prose = _without_code(body)
    for found in INLINE.finditer(prose) if _HINTS[-1].search(prose) else ():
        if found.lastgroup == "tag" and is_private_tag(found[0][1:]):
            line = first_line + prose.count("\n", 0, found.start())
            yield Marking(False, "the tag `private`", line)
            break
    lines = prose.split("\n")
    yield from _in_fields(lines, first_line)
    for marking in (*_in_stray_frontmatter(lines, first_line), *_above_prose(lines, first_line)):
        yield replace(marking, reason=f"{marking.reason} outside the frontmatter", doubtful=True)


def _without_code(body: str) -> str:
    """People explain markers in code, and hide them in comments."""
    code = (
        Edit(start, end, "\n".join("…" for _ in range(body.count("\n", start, end) + 1)))
        for kind, start, end in regions(body)
        if kind not in COMMENTS
    )
    return _COMMENT_MARKS.sub(" ", apply_edits(body, code))


def _in_fields(lines: Sequence[str], first_line: int) -> Iterator[Marking]:
    """Find Dataview's and Logseq's `private:: true`."""
    for number, line in enumerate(lines, first_line):
        for field in _FIELD.findall(line) if "::" in line else ():
            if not line.lstrip().startswith(("- [", "* [")) and (
                found := stray_marking(field, number)
            ):
                yield found


def _in_stray_frontmatter(lines: Sequence[str], first_line: int) -> Iterator[Marking]:
    """Read the `key: value` lines between two fences of any kind, such as a conflict's marks."""
    start = None
    for index, line in enumerate(lines):
        if _FENCE.fullmatch(line.strip()):
            text = "\n".join(lines[start:index]) if start else ""
            if line.startswith("}"):
                text = f"{{{text}}}"  # So that JSON's nesting is understood.
            # Prose between two rules starts with a blank line or a capital, and keys do not.
            block = HeadBlock(text, first_line + (start or 0), 0, fenced=text[:1].islower())
            if (marking := read_marking([block])) and not marking.shareable:
                yield marking
            start = index + 1
        elif line.strip() and not _DATA.match(line):
            start = None


def _above_prose(lines: Sequence[str], first_line: int) -> Iterator[Marking]:
    """Find a marker on a line of its own below the title, or in JSON on one line."""
    for number, line in enumerate(lines, first_line):
        if line.startswith("##") or line.lstrip().startswith(("- ", "* ")):
            return
        if _DATA.match(line) and not line[0].isspace():
            yield from filter(None, [stray_marking(line, number)])
        elif line[:1].strip() and not (_PREAMBLE.match(line) or _FENCE.fullmatch(line.strip())):
            return
