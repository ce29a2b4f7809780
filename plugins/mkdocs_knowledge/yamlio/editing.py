"""Changes values in an entity's file, and no other byte: comments, order and encoding stay."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import yaml

from mkdocs_knowledge import limits
from mkdocs_knowledge.career.entities.kinds import key_name
from mkdocs_knowledge.career.entities.source import compose, is_null
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.text.encoding import decode, edit_bytes
from mkdocs_knowledge.vault.frontmatter.parsing import TOP_LEVEL_KEY
from mkdocs_knowledge.yamlio.dumping import (
    after_key,
    as_compact_yaml,
    inline,
    list_item,
    quoted,
)

_COMMENT = re.compile(r"(?<![ \t])[ \t]*+#.*")


ITEM = "-"
"""Stands for a list's item among a scalar's keys."""

_UNQUOTED_LINK = re.compile(r"\[\[[^\[\]\n]+\]\]")
_TOML_TOKEN = re.compile(
    r"""^[ \t]*+\[++(?P<table>[\w.-]++)\]++|(?<![\w-])(?P<key>[\w-]++)[ \t]*+=|#.*"""
    r"""|(?P<string>"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|[\[{\]}]""",
    re.MULTILINE,
)


def update_yaml(data: bytes, old: Mapping[str, Any], new: Mapping[str, Any]) -> bytes:
    """`old` is what the file says. `new` may change or add values, and drops none."""
    text = decode(data)
    root = compose(text)
    assert isinstance(root, yaml.MappingNode)
    return edit_bytes(data, list(_Splicer(text).mapping(root, old, new, in_flow=False)))


class _Splicer:
    def __init__(self, text: str) -> None:
        self._text = text

    def mapping(
        self, node: yaml.MappingNode, old: Mapping[str, Any], new: Mapping[str, Any], in_flow: bool
    ) -> Iterator[Edit]:
        in_flow = in_flow or bool(node.flow_style)
        pairs = {key_name(key.value): (key, value) for key, value in node.value}
        changed = {key: value for key, value in new.items() if old.get(key) != value}
        for name in (name for name in changed if name in pairs):
            key, value = pairs[name]
            if _can_grow(value, changed[name]):
                yield from self._grown(value, old.get(name), changed[name], in_flow)
            else:
                yield self._replaced(key, value, changed[name], in_flow)
        if added := {key: value for key, value in changed.items() if key not in pairs}:
            lines = as_compact_yaml(added, node.value[0][0].start_mark.column)
            yield self._appended(node, inline(added)[1:-1] if in_flow else lines, in_flow)

    def _grown(self, node: yaml.Node, old: Any, new: Any, in_flow: bool) -> Iterator[Edit]:
        if isinstance(node, yaml.MappingNode):
            yield from self.mapping(node, old or {}, new, in_flow)
            return
        assert isinstance(node, yaml.SequenceNode)
        in_flow, old = in_flow or bool(node.flow_style), old or []
        items = (item for item in node.value if not is_null(item))
        for item, before, after in zip(items, old, new, strict=False):
            if before != after and _can_grow(item, after):
                yield from self._grown(item, before, after, in_flow)
            elif before != after:
                yield Edit(item.start_mark.index, self._end(item), inline(after))
        if added := new[len(old) :]:
            indent = self._dash_column(node)
            lines = "".join(list_item(item, indent) for item in added)
            yield self._appended(node, inline(added)[1:-1] if in_flow else lines, in_flow)

    def _replaced(self, key: yaml.Node, node: yaml.Node, new: object, in_flow: bool) -> Edit:
        start, end = self._text.find(":", key.end_mark.index) + 1, self._end(node)
        if in_flow:
            return Edit(start, max(start, end), f" {inline(new)}")
        end = self._line_end(max(start, end))
        first, line_break, rest = after_key(new, key.start_mark.column).partition("\n")
        return Edit(start, end, first + self._comments(start, node, end) + line_break + rest)

    def _comments(self, start: int, node: yaml.Node, end: int) -> str:
        """Those around a value that is replaced. They go on the line of its key."""
        own_start = node.start_mark.index
        if _is_block_text(node):
            own_start = self._line_end(own_start)
        around = f"{self._text[start:own_start]}\n{self._text[max(start, self._end(node)) : end]}"
        return "".join(" " * (each[0] == "#") + each for each in _COMMENT.findall(around))

    def _appended(self, node: yaml.CollectionNode, typed: str, in_flow: bool) -> Edit:
        end = self._end(_last(node))
        if in_flow:
            return Edit(end, end, f", {typed}")
        end = self._line_end(end)
        return Edit(end, end, f"\n{typed[:-1]}")

    def _end(self, node: yaml.Node) -> int:
        """A block's mark lies beyond the comments and blank lines that follow it."""
        while isinstance(node, yaml.CollectionNode) and not node.flow_style:
            node = _last(node)
        end: int = node.end_mark.index
        return len(self._text[:end].rstrip()) if _is_block_text(node) else end

    def _line_end(self, position: int) -> int:
        return end if (end := self._text.find("\n", position)) >= 0 else len(self._text)

    def _dash_column(self, node: yaml.SequenceNode) -> int:
        dash = self._text.rfind("-", 0, node.value[0].start_mark.index)
        return dash - self._text.rfind("\n", 0, max(dash, 0)) - 1


def _can_grow(node: yaml.Node, new: object) -> bool:
    shape = dict if isinstance(node, yaml.MappingNode) else list
    return isinstance(node, yaml.CollectionNode) and bool(node.value) and isinstance(new, shape)


def _last(node: yaml.CollectionNode) -> yaml.Node:
    last: yaml.Node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return last


def _is_block_text(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.style in ("|", ">")


@dataclass(frozen=True, slots=True)
class Scalar:
    keys: tuple[str, ...]
    """The way to it from the top, such as `("links", ITEM, "target")`."""
    value: str
    start: int
    typed: str
    """With its quotes."""
    toml: bool = False

    def position(self, offset: int, part: str) -> int:
        """Where a part of the value is typed, as near as escapes and folded lines allow."""
        return self.start + max(0, self.typed.find(part, offset))

    def rewritten(self, edits: Sequence[Edit]) -> Edit:
        """The edit that changes the value so, in the same quotes if they can hold it."""
        value = apply_edits(self.value, edits)
        kept = self._in_place(edits)
        if self.typed.startswith("'") and not self.toml and self._read(kept) != value:
            kept = "'" + value.replace("'", "''") + "'"
        # A block of lines ends with its line break, which what replaces it must keep.
        ending = self.typed[len(self.typed.rstrip("\n")) :]
        typed = kept if self._read(kept) == value else quoted(value) + ending
        return Edit(self.start, self.start + len(self.typed), typed)

    def _in_place(self, edits: Sequence[Edit]) -> str:
        placed, shift = [], max(0, self.typed.find(self.value))
        for start, end, text in sorted(edits):
            found = self.typed.find(self.value[start:end], start + shift)
            if found < 0:
                return ""
            shift = found - start
            placed.append(Edit(found, end + shift, text))
        return apply_edits(self.typed, placed)

    def _read(self, typed: str) -> str | None:
        # What is plain text after a key may be several values between brackets.
        is_nested = len(self.keys) > 1 and not typed.startswith(("|", ">"))
        text = (
            f"key = {typed}" if self.toml else f"key: [{typed}]" if is_nested else f"key: {typed}"
        )
        found = list(scalars_in(text, toml=self.toml))
        return found[0].value if len(found) == 1 else None


def scalars_in(text: str, start: int = 0, *, toml: bool = False) -> Iterator[Scalar]:
    """`start` is where the text stands in its file."""
    if len(text) > limits.FRONTMATTER_CHARACTERS:
        return
    if toml:
        yield from _toml_scalars(text, start)
        return
    for offset, key, value in yaml_entries(text):
        yield from _Walk(text, offset, start).scalars(value, (key.value,))


def yaml_entries(text: str) -> Iterator[tuple[int, yaml.Node, yaml.Node]]:
    """Each valid top-level key and its value, after the offset from which their marks count."""
    try:
        yield from ((0, *pair) for pair in _pairs(text))
    except yaml.YAMLError:
        offset = 0
        for entry in TOP_LEVEL_KEY.split(text):
            with suppress(yaml.YAMLError):
                yield from ((offset, *pair) for pair in _pairs(entry))
            offset += len(entry)


def _pairs(text: str) -> list[tuple[yaml.Node, yaml.Node]]:
    root = yaml.compose(text, Loader=yaml.CSafeLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    return [(key, value) for key, value in pairs if isinstance(key, yaml.ScalarNode)]


class _Walk:
    def __init__(self, text: str, offset: int, start: int) -> None:
        self._text, self._offset, self._start = text, offset, start
        self._seen: set[int] = set()

    def scalars(self, node: yaml.Node, keys: tuple[str, ...]) -> Iterator[Scalar]:
        if id(node) in self._seen or len(keys) > limits.FRONTMATTER_DEPTH:
            return  # An alias repeats what is typed once.
        self._seen.add(id(node))
        start, end = self._offset + node.start_mark.index, self._offset + node.end_mark.index
        if isinstance(node, yaml.ScalarNode):
            yield Scalar(keys, node.value, self._start + start, self._text[start:end])
        elif link := self._unquoted_link(node, start, end):
            yield Scalar(keys, link, self._start + start, self._text[start:end])
        elif isinstance(node, yaml.SequenceNode):
            for item in node.value:
                yield from self.scalars(item, (*keys, ITEM))
        else:
            for key, item in node.value:
                yield from self.scalars(item, (*keys, str(key.value)))

    def _unquoted_link(self, node: yaml.Node, start: int, end: int) -> str:
        """YAML reads `[[Note]]` as a list in a list."""
        if not _UNQUOTED_LINK.fullmatch(self._text, start, end):
            return ""
        parts = node.value[0].value
        is_text = all(isinstance(part, yaml.ScalarNode) for part in parts)
        return f"[[{', '.join(part.value for part in parts)}]]" if is_text else ""


def _toml_scalars(text: str, start: int) -> Iterator[Scalar]:
    """`tomllib` gives no positions, so this follows the keys and brackets around each string."""
    levels: list[tuple[str, ...]] = [()]
    keys: tuple[str, ...] = ()
    for token in _TOML_TOKEN.finditer(text):
        if token["table"]:
            levels = [tuple(token["table"].split("."))]
        elif token["key"]:
            keys = (*levels[-1], token["key"])
        elif token[0] in "[{" and len(levels) <= limits.FRONTMATTER_DEPTH:
            keys = (*keys, ITEM) if token[0] == "[" else keys
            levels.append(keys)
        elif token[0] in "]}" and len(levels) > 1:
            levels.pop()
            keys = levels[-1]
        elif token["string"] and keys:
            with suppress(tomllib.TOMLDecodeError):
                value = tomllib.loads(f"key = {token[0]}")["key"]
                yield Scalar(keys, value, start + token.start(), token[0], toml=True)
