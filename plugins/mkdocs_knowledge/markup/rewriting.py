"""Changes the references in a note's source, and no other byte."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from mkdocs_knowledge.markup.document import Reference, Role
from mkdocs_knowledge.markup.regions import line_prefix
from mkdocs_knowledge.markup.sources import Form, Source, find_sources

# What either engine, or our own syntax, could take for markup.
_INLINE_MARKUP = re.compile(
    r"[\\`*\[\]<{|~^$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#|=(?==)|%(?=%)|:(?=//)"
)
_BLOCK_MARKER = re.compile(r"(?:\d{1,9}(?=[.)][\s\]])|(?=[-+][\s\]]|[>#]|!!!|\?\?\?|---|===))")
_TAKES_A_BACKSLASH = "\\`*_#>+-.!"  # In both engines, and without starting a formula.


class _Edit(NamedTuple):
    start: int
    end: int
    text: str = ""


def unlink(text: str, is_missing: Callable[[Reference], bool]) -> str:
    """Reduce each missing reference to what the site shows: a link's label, and else nothing."""
    missing = (s for s in find_sources(text) if s.reference and is_missing(s.reference))
    return _apply(text, (edit for source in missing for edit in _unlinking(text, source)))


def drop_unused_definitions(text: str) -> str:
    """Remove the link definitions that no link uses, such as `[//]: # (a comment)`."""
    if "]:" not in text:
        return text
    unused = (source for source in find_sources(text) if source.form is Form.UNUSED_DEFINITION)
    return _apply(text, (_Edit(*source.markup[0]) for source in unused))


def _unlinking(text: str, source: Source) -> Iterator[_Edit]:
    reference = source.reference
    if source.form is Form.WIKI and reference and reference.role is Role.LINK:
        label = _INLINE_MARKUP.sub(lambda found: _escaped(found[0]), reference.label)
        if line_prefix(text, source.start) is not None:
            label = _apply(label, _block_escapes(f"{label} ", 0))
        yield _Edit(*source.markup[0], label)
        return
    yield from (_Edit(*span) for span in source.markup)
    if len(source.markup) > 1 and source.form is not Form.HTML:
        label_start = source.markup[0][1]
        if text[label_start] == "#" or line_prefix(text, source.start) is not None:
            yield from _block_escapes(text, label_start)


def _block_escapes(text: str, label_start: int) -> Iterator[_Edit]:
    """Without its brackets, a label such as `1. Plan` would start a list."""
    if marker := _BLOCK_MARKER.match(text, label_start):
        yield _Edit(marker.end(), marker.end() + 1, _escaped(text[marker.end()]))


def _escaped(character: str) -> str:
    return f"\\{character}" if character in _TAKES_A_BACKSLASH else f"&#{ord(character)};"


def _apply(text: str, edits: Iterable[_Edit]) -> str:
    """An edit that lies within another goes with it."""
    parts, position = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if edit.start >= position:
            parts += [text[position : edit.start], edit.text]
        position = max(position, edit.end)
    return "".join(parts) + text[position:]
