"""Changes values in an entity's file, and no other byte: comments, order and encoding stay."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from mkdocs_knowledge.career.dumping import after_key, dumped, inline, list_item
from mkdocs_knowledge.career.entities.kinds import key_name
from mkdocs_knowledge.career.entities.source import compose, is_null
from mkdocs_knowledge.text.edits import Edit
from mkdocs_knowledge.text.encoding import decode, edit_bytes

_COMMENT = re.compile(r"(?<![ \t])[ \t]*+#.*")


def spliced(data: bytes, old: Mapping[str, Any], new: Mapping[str, Any]) -> bytes:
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
            lines = dumped(added, node.value[0][0].start_mark.column)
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
