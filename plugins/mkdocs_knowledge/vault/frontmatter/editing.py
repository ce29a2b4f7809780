"""Changes one key of a note's frontmatter in place, and no other byte."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

import yaml

from mkdocs_knowledge.paths import ROOT
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.text.encoding import UneditableError, decode, edit_bytes
from mkdocs_knowledge.vault.frontmatter.normalise import plain_key, texts_in
from mkdocs_knowledge.vault.frontmatter.parsing import (
    HeadBlock,
    frontmatter_of,
    head_blocks,
    read_frontmatter,
)
from mkdocs_knowledge.vault.privacy.markers import Marking, marking_of
from mkdocs_knowledge.yamlio.dumping import quoted
from mkdocs_knowledge.yamlio.editing import Scalar, scalars_in, yaml_entries

Value: TypeAlias = bool | str | Sequence[str]

_MARKERS = ("shareable", "publish", "dg-publish")
_LONGEST_TOML_VALUE = 200  # In lines.
_TOML_KEY = re.compile(r"^([\w-]+)[ \t]*=[ \t]*|^\[", re.MULTILINE)
_TOML_VALUE_END = re.compile(r"""(?<=[\w"'\]}])(?=[ \t]*(?:#.*)?$)""", re.MULTILINE)


class _Content(NamedTuple):
    values: dict[str, object]
    body: str


def set_key(data: bytes, key: str, value: Value) -> bytes:
    """A note's bytes with this value under the key, which is added if the note lacks it.

    The result is read again, and an edit that would change anything else is refused.
    """
    text = decode(data)
    before = _content(text)
    typed = value if isinstance(value, bool | str) else list(value)
    wanted = before._replace(values=before.values | {plain_key(key): repr(typed)})
    if before == wanted:
        return data
    for edits in _ways(text, key, value):
        if _content(apply_edits(text, edits)) == wanted:
            return _as_private(data, edit_bytes(data, edits), key)
    raise UneditableError(
        f"`{key}` cannot be set in its frontmatter. Write that as plain `key: value` lines"
    )


def add_item(data: bytes, key: str, item: str) -> bytes:
    """A note's bytes with one more item in the key's list, and as private as they were."""
    fields = frontmatter_of(decode(data)).fields
    written = {plain_key(field.key): field.written for field in fields}.get(key, "")
    if isinstance(written, dict) or any(isinstance(each, dict) for each in written):
        raise UneditableError(f"its `{key}` is no plain list")
    items = list(texts_in(written))
    edited = data if item in items else set_key(data, key, [*items, item])
    before, after = _marking(data), _marking(edited)
    if (before and before.shareable) != (after and after.shareable):
        raise UneditableError("frontmatter would hide its privacy marker")
    return edited


def mark(data: bytes, *, shareable: bool) -> bytes:
    """A note's bytes with a marker that holds wherever the note lies."""
    for key in ("publish", "dg-publish"):
        if plain_key(key) in _content(decode(data)).values:
            data = set_key(data, key, shareable)
    data = set_key(data, "shareable", shareable)
    marking = _marking(data)
    if not marking or marking.shareable != shareable:
        cause = marking.reason if marking else "its frontmatter cannot hold a marker"
        raise UneditableError(f"{cause}. Correct the frontmatter")
    return data


def _as_private(data: bytes, edited: bytes, key: str) -> bytes:
    """A marker that was indented by mistake is a part of a value, and would go with it."""
    if key not in _MARKERS and _is_marked_private(data) and not _is_marked_private(edited):
        raise UneditableError(f"its privacy marker is a part of `{key}`. Give it a line of its own")
    return edited


def _is_marked_private(data: bytes) -> bool:
    marking = _marking(data)
    return bool(marking and not marking.shareable)


def _marking(data: bytes) -> Marking | None:
    return marking_of(decode(data))


def _content(text: str) -> _Content:
    frontmatter = frontmatter_of(text)
    # As text, since `nan` does not equal itself and `1` equals `true`.
    values: dict[str, object] = {plain_key(f.key): repr(f.typed) for f in frontmatter.fields}
    return _Content(values, text[frontmatter.body_start :])


def _ways(text: str, key: str, value: Value) -> Iterator[list[Edit]]:
    """From the least to the most intrusive."""
    content = _content(text)
    body_start = len(text) - len(content.body)
    blocks = [block for block in head_blocks(text) if block.start < body_start]
    for block in reversed(blocks):
        changes = _toml_changes if block.toml else _yaml_changes
        for start, end, typed in changes(block, plain_key(key), value):
            yield [Edit(block.start + start, block.start + end, typed)]
    if plain_key(key) in content.values:
        return  # Other tools refuse a key that stands twice.
    if not blocks:
        yield [Edit(0, 0, f"---\n{key}: {_written(value)}\n---\n")]
        return
    first = blocks[0]
    line = f"{key}{' =' if first.toml else ':'} {_written(value)}\n"
    # At the end, unless a TOML table or an unclosed block would swallow it there.
    for position in (first.start + len(first.text), first.start):
        yield [Edit(position, position, line)]


def _yaml_changes(block: HeadBlock, key: str, value: Value) -> Iterator[Edit]:
    for offset, name, node in yaml_entries(block.text):
        if plain_key(name.value) == key:
            for start, end, typed in _node_changes(name, node, value):
                yield Edit(offset + start, offset + end, typed)


def _node_changes(name: yaml.Node, node: yaml.Node, value: Value) -> Iterator[Edit]:
    start, end = node.start_mark.index, node.end_mark.index
    if isinstance(node, yaml.SequenceNode) and node.value and not isinstance(value, bool | str):
        yield from _list_changes(node, value)
        end = end if node.flow_style else node.value[-1].end_mark.index
    if node.start_mark.line == name.start_mark.line and start < end:
        yield Edit(start, end, _written(value))
    for ending in ("", "\n"):  # A value on lines of its own may end with its line break.
        yield Edit(name.end_mark.index, end, f": {_written(value)}{ending}")


def _list_changes(node: yaml.SequenceNode, items: Sequence[str]) -> Iterator[Edit]:
    """Keep the items that stay at the start, with their comments."""
    pairs = enumerate(zip(node.value, items, strict=False))
    shared = min(len(node.value), len(items))
    kept = next((number for number, (old, new) in pairs if old.value != new), shared)
    separator = ", " if node.flow_style else f"\n{' ' * node.start_mark.column}- "
    if kept:
        added = "".join(separator + quoted(item) for item in items[kept:])
        if kept == len(node.value) and not node.flow_style and not node.end_mark.column:
            # After the last item's line, which may end with a comment.
            yield Edit(node.end_mark.index, node.end_mark.index, f"{added[1:]}\n")
        yield Edit(node.value[kept - 1].end_mark.index, node.value[-1].end_mark.index, added)


def _toml_changes(block: HeadBlock, key: str, value: Value) -> Iterator[Edit]:
    for entry in _TOML_KEY.finditer(block.text):
        if not entry[1]:
            return  # The keys below a table's name are that table's.
        if plain_key(entry[1]) == key:
            yield from _toml_value(block.text, entry.end(), value)


def _toml_value(text: str, start: int, value: Value) -> Iterator[Edit]:
    ends = _TOML_VALUE_END.finditer(text, start)
    for _, end in zip(range(_LONGEST_TOML_VALUE), ends, strict=False):
        with suppress(tomllib.TOMLDecodeError):
            tomllib.loads(f"key = {text[start : end.start()]}")
            yield Edit(start, end.start(), _written(value))
            return


def _written(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return quoted(value) if isinstance(value, str) else f"[{', '.join(map(quoted, value))}]"


def head_scalars(text: str) -> tuple[list[Scalar], int]:
    """Those of a note's frontmatter, and where its body starts."""
    head = list(head_blocks(text))
    body_start = read_frontmatter(head, ROOT).body_start
    scalars: list[Scalar] = []
    for block in (block for block in head if block.start < body_start):
        scalars += scalars_in(block.text[: body_start - block.start], block.start, toml=block.toml)
    return scalars, body_start
