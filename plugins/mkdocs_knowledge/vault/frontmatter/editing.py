"""Edits a note's frontmatter in place, and changes no other byte."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from os.path import commonprefix
from typing import Any, NamedTuple, TypeAlias

import yaml

from mkdocs_knowledge import limits
from mkdocs_knowledge.paths import ROOT
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.text.encoding import UneditableError, decode, edit_bytes
from mkdocs_knowledge.vault.frontmatter.normalise import plain_key, texts_in
from mkdocs_knowledge.vault.frontmatter.parsing import (
    TOML,
    HeadBlock,
    frontmatter_of,
    head_blocks,
    read_frontmatter,
)
from mkdocs_knowledge.vault.privacy.markers import Marking, marking_of
from mkdocs_knowledge.yamlio.dumping import Quoted, inline
from mkdocs_knowledge.yamlio.editing import ITEM, Scalar, scalars_in, splice
from mkdocs_knowledge.yamlio.loading import compose_parts, is_null

Value: TypeAlias = bool | str | Sequence[str]

_PLACEHOLDER = re.compile(r"'\0(\d+)'")  # No note holds a NUL.
_MARKERS = ("shareable", "publish", "dg-publish")


class _Content(NamedTuple):
    values: dict[str, object]
    body: str


def set_key(data: bytes, key: str, value: Value) -> bytes:
    """Return a note's bytes with this value under the key, which is added if it is missing.

    The result is read back, and an edit that would change anything else is refused.
    """
    text = decode(data)
    before = _content(text)
    typed = value if isinstance(value, bool | str) else list(value)
    wanted = before._replace(values=before.values | {plain_key(key): repr(typed)})
    if before == wanted:
        return data
    for edits in _candidate_edits(text, key, value):
        if _content(apply_edits(text, edits)) == wanted:
            return _check_still_private(data, edit_bytes(data, edits), key)
    raise UneditableError(
        f"`{key}` cannot be set in its frontmatter. Write that as plain `key: value` lines"
    )


def add_item(data: bytes, key: str, item: str) -> bytes:
    """Return a note's bytes with one more item in a key's list, and the same privacy."""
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
    """Return a note's bytes with a privacy marker that holds wherever the note lies."""
    for key in ("publish", "dg-publish"):
        if plain_key(key) in _content(decode(data)).values:
            data = set_key(data, key, shareable)
    data = set_key(data, "shareable", shareable)
    marking = _marking(data)
    if not marking or marking.shareable != shareable:
        cause = marking.reason if marking else "its frontmatter cannot hold a marker"
        raise UneditableError(f"{cause}. Correct the frontmatter")
    return data


def _check_still_private(data: bytes, edited: bytes, key: str) -> bytes:
    """Return the edit, unless it drops a marker that was indented into the value by mistake."""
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


def _candidate_edits(text: str, key: str, value: Value) -> Iterator[list[Edit]]:
    """Yield the ways to set a key, from the least to the most intrusive."""
    content = _content(text)
    body_start = len(text) - len(content.body)
    blocks = [block for block in head_blocks(text) if block.start < body_start]
    is_new, quoted = plain_key(key) not in content.values, _quoted(value)
    for block in reversed(blocks):
        if block.format is not TOML:
            yield from _yaml_edits(block, key, quoted, is_new)
        elif not is_new:
            yield from _toml_edits(block, key, quoted)
    if not is_new:
        return  # Other tools refuse a key that stands twice.
    if not blocks:
        yield [Edit(0, 0, f"---\n{key}: {inline(quoted)}\n---\n")]
        return
    first = blocks[0]
    line = f"{key}{' =' if first.format is TOML else ':'} {inline(quoted)}\n"
    # At the end, unless a TOML table or an unclosed block would swallow it there.
    for position in (first.start + len(first.text), first.start):
        yield [Edit(position, position, line)]


def _quoted(value: Value) -> object:
    if isinstance(value, bool):
        return value
    return Quoted(value) if isinstance(value, str) else list(map(Quoted, value))


def _yaml_edits(block: HeadBlock, key: str, value: object, is_new: bool) -> Iterator[list[Edit]]:
    for part in reversed(compose_parts(block.text)[0]):
        part = part._replace(offset=block.start + part.offset)
        nodes = {plain_key(str(name.value)): node for name, node in part.root.value}
        node = nodes.get(plain_key(key))
        if isinstance(node, yaml.SequenceNode) and isinstance(value, list):
            items = [item.value for item in node.value if not is_null(item)]
            if items[:1] == value[:1]:  # Then the list keeps its layout and its comments.
                yield splice(part, {key: items}, {key: value}, plain_key)
        if node or (is_new and nodes and part.root.flow_style):
            yield splice(part, {}, {Quoted(key): value}, plain_key)


def _toml_edits(block: HeadBlock, key: str, value: object) -> Iterator[list[Edit]]:
    import tomlkit  # Slow to import, and few notes are TOML.

    with suppress(ValueError, tomlkit.exceptions.TOMLKitError):
        document = tomlkit.parse(block.text)
        for name in [name for name in document if plain_key(name) == plain_key(key)]:
            document[name] = tomlkit.value(inline(value))
        # Only what differs is replaced, so the other lines keep their endings.
        old, new = block.text, tomlkit.dumps(document)
        start = len(commonprefix([old, new]))  # noqa: RUF071 - these are not paths
        tail = len(commonprefix([old[start:][::-1], new[start:][::-1]]))  # noqa: RUF071
        end = block.start + len(old) - tail
        yield [Edit(block.start + start, end, new[start : len(new) - tail])]


def head_scalars(text: str) -> tuple[list[Scalar], int]:
    """Return the scalars of a note's frontmatter, and where its body starts."""
    head = list(head_blocks(text))
    body_start = read_frontmatter(head, ROOT).body_start
    scalars: list[Scalar] = []
    for block in (block for block in head if block.start < body_start):
        find = _toml_scalars if block.format is TOML else scalars_in
        scalars += find(block.text[: body_start - block.start], block.start)
    return scalars, body_start


class _TomlScalar(Scalar):
    def _read(self, typed: str) -> str | None:
        with suppress(ValueError):
            return str(TOML.load(f"key = {typed}")["key"])
        return None


def _toml_scalars(text: str, start: int) -> Iterator[Scalar]:
    """Yield the strings of valid TOML, or else those of each line that is valid on its own.

    tomlkit gives no positions, so they are those of placeholders in the text that it writes back.
    """
    import tomlkit

    if len(text) > limits.FRONTMATTER_CHARACTERS:
        return
    try:
        document = tomlkit.parse(text)
    except (tomlkit.exceptions.TOMLKitError, RecursionError):
        for line in re.finditer(r".*=.*", text) if "\n" in text else ():
            yield from _toml_scalars(line[0], start + line.start())
        return
    strings: list[tuple[tuple[str, ...], str, str]] = []
    _replace_strings(document, (), strings)
    shift = 0
    for found in _PLACEHOLDER.finditer(tomlkit.dumps(document)):
        keys, value, typed = strings[int(found[1])]
        if text.startswith(typed, found.start() + shift):
            yield _TomlScalar(keys, value, start + found.start() + shift, typed)
        shift += len(typed) - len(found[0])


def _replace_strings(
    container: Any, keys: tuple[str, ...], strings: list[tuple[tuple[str, ...], str, str]]
) -> None:
    """Put a placeholder for each string, and add its keys, value and spelling to `strings`."""
    from tomlkit.items import String, StringType, Trivia

    is_list = isinstance(container, list)
    for name, item in list(enumerate(container) if is_list else container.items()):
        inner = (*keys, ITEM if is_list else str(name))
        if isinstance(item, String):
            placeholder = f"\0{len(strings)}"
            container[name] = String(StringType.SLL, placeholder, placeholder, Trivia())
            strings.append((inner, str(item), item.as_string()))
        elif isinstance(item, list | dict):
            _replace_strings(item, inner, strings)
