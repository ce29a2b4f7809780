"""Writes fields as a private note, in which they are harmless and read back as they were given."""

import re
from collections.abc import Iterator, Mapping
from textwrap import shorten

from mkdocs_knowledge.convert.sanitise import is_inert, sanitise_markdown
from mkdocs_knowledge.ingest.artifacts import write_note
from mkdocs_knowledge.ingest.enrichment.promises import sentences
from mkdocs_knowledge.markup.regions import RegionKind, regions
from mkdocs_knowledge.memory.lessons.outline import read_sections
from mkdocs_knowledge.memory.lessons.unescaping import VERBATIM, in_prose
from mkdocs_knowledge.text.cleaning import one_line, printable
from mkdocs_knowledge.text.escaping import code_block, inline_text, is_active, paragraph_text
from mkdocs_knowledge.text.filenames import slug

_LINE_END = re.compile(r"\r\n?|[\n\v\f\x85\u2028\u2029]")
_ENTITY = re.compile(r"&#(\d\d\d?);")
_ITEM = re.compile(r" *(?:[-*+]|\d{1,9}[.)]) ")
_CODE_SIGN = re.compile(r"\w[(\[]|[{}<>]| = ")
_TITLE_LENGTH = 80
_NOT_A_LANGUAGE = "`~ \t{."


def tidied(text: str) -> str:
    """Without control characters, trailing spaces, and blank lines around it."""
    return "\n".join(line.rstrip() for line in _LINE_END.split(printable(text))).strip("\n")


def headline(text: str) -> str:
    """The first sentence, as a title."""
    lines = (line for line in text.split("\n") if slug(line) and not line.startswith("```"))
    sentence = one_line(sentences(next(lines, text))[0].replace("`", "")).rstrip(".:")
    return shorten(sentence, _TITLE_LENGTH, placeholder="…").lstrip("…") or sentence[:_TITLE_LENGTH]


def private_note(head: Mapping[str, object], sections: Mapping[str, str]) -> bytes:
    """`sections` are Markdown by heading."""
    body = "".join(f"\n## {name}\n\n{text}\n" for name, text in sections.items() if text)
    return write_note({key: value for key, value in head.items() if value}, body)


def as_field(text: str) -> str:
    """The most legible Markdown that is safe and loses nothing. `text` must be tidied."""
    ways = (way for written in _ways(text) for way in (_with_backslashes(written), written))
    return next((way for way in ways if _holds(way, text)), code_block(text, VERBATIM))


def as_example(text: str) -> str:
    return code_block(text, VERBATIM) if is_bare_code(text) else as_field(text)


def is_bare_code(example: str) -> bool:
    """Code that comes without fences is known by its several lines, or by its symbols."""
    is_marked = "`" in example or "~~~" in example
    return not is_marked and ("\n" in example or bool(_CODE_SIGN.search(example)))


def _ways(text: str) -> Iterator[str]:
    defused = sanitise_markdown(text)
    has_same_lines = re.split("\n+", defused) == re.split("\n+", text)
    yield text if has_same_lines else defused
    # What Markdown would change, such as `__init__` or `*args`, was meant as it was typed.
    yield in_prose(f"\n\n{text}", _literal)[2:]


def _literal(prose: str) -> str:
    """Lists stay lists. Other indentation is lost, so such text ends up in a block of code."""
    after_code, *others = prose.split("\n")
    return "\n".join([inline_text(after_code), *map(_literal_line, others)])


def _literal_line(line: str) -> str:
    marker = found[0] if (found := _ITEM.match(line)) else ""
    words = line.removeprefix(marker)
    ending = " " if words.endswith(" ") else ""  # Before a span of code.
    return marker + paragraph_text(inline_text(words)) + ending


def _with_backslashes(markdown: str) -> str:
    return in_prose(markdown, lambda prose: _ENTITY.sub(lambda e: f"\\{chr(int(e[1]))}", prose))


def _holds(markdown: str, text: str) -> bool:
    """Whether it reads back as the text, leaves the next field alone, and does nothing."""
    first, *others = read_sections(f"## Problem\n\n{markdown}\n\n## Solution\n\nend\n")
    stays_inside = not others and [field.name for field in first.fields] == ["problem", "solution"]
    is_same = stays_inside and (first.text("problem"), first.text("solution")) == (text, "end")
    return is_same and not _runs(markdown) and is_inert(markdown, frozenset())


def _runs(markdown: str) -> bool:
    fences = (
        markdown[start:end] for kind, start, end in regions(markdown) if kind is RegionKind.FENCE
    )
    return any(is_active(fence.lstrip(_NOT_A_LANGUAGE)) for fence in fences)
