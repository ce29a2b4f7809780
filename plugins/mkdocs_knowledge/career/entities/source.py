"""An entity's YAML to plain values. Scalars stay as they were typed, so `No` and `2023` survive."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import yaml

from mkdocs_knowledge import limits
from mkdocs_knowledge.career.entities.kinds import key_name
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.yamlio.loading import Place, explain_error

_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_CLOSING_FENCE = re.compile(r"^---\s*\Z", re.MULTILINE)
_QUOTE = "Put quotes around a value that holds a colon or starts with a symbol"
_PLAINLY = "Write it as plain `key: value` lines"


@dataclass(frozen=True, slots=True)
class EntitySource:
    values: dict[str, Any] = field(default_factory=dict)
    """Strings, lists and dictionaries. A key without a value is left out."""
    lines: Mapping[Place, int] = field(default_factory=dict)
    problem: Problem | None = None
    """Why there are no values."""

    def line(self, place: Place) -> int:
        """That of a value, or of the nearest one around it that was typed."""
        while place and place not in self.lines:
            place = place[:-1]
        return self.lines.get(place, 1)


class _RefusedError(Exception):
    """Its arguments are a line, a cause and a remedy."""


def read_source(text: str, path: VaultPath) -> EntitySource:
    unfolding = _Unfolding()
    try:
        root = _checked_root(text)
        return EntitySource(unfolding.mapping(root, ()), unfolding.lines)
    except _RefusedError as refusal:
        return EntitySource(problem=Problem(path, *refusal.args))


def compose(text: str) -> yaml.Node | None:
    """People often keep the closing fence of a frontmatter block."""
    root: yaml.Node | None = yaml.compose(_CLOSING_FENCE.sub("", text), Loader=yaml.CBaseLoader)
    return root


def is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value in _NULLS


def _checked_root(text: str) -> yaml.MappingNode:
    if len(text) > limits.FRONTMATTER_CHARACTERS:
        limit = f"{limits.FRONTMATTER_CHARACTERS:,} characters"
        raise _RefusedError(1, f"the file is longer than {limit}", "Shorten it")
    try:
        root = compose(text)
    except yaml.YAMLError as error:
        line, cause, remedy = explain_error(error, text)
        raise _RefusedError(line, f"the file is not valid YAML ({cause})", remedy) from None
    if not isinstance(root, yaml.MappingNode):
        raise _RefusedError(1, "the file describes no entity", _PLAINLY)
    return root


class _Unfolding:
    """Counts what it unfolds, since aliases can multiply a few lines without end."""

    def __init__(self) -> None:
        self.lines: dict[Place, int] = {}

    def mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        values = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise _RefusedError(line, "a key is not a word", _QUOTE)
            inner = (*place, name := key_name(key.value))
            if first := self.lines.get(inner):
                cause = f"`{key.value}` is given twice, here and on line {first}"
                raise _RefusedError(line, cause, "Keep one")
            self.lines[inner] = line
            if not is_null(value):
                values[name] = self._value(value, inner)
        return values

    def _value(self, node: yaml.Node, place: Place) -> object:
        if len(self.lines) > limits.FRONTMATTER_VALUES or len(place) > limits.FRONTMATTER_DEPTH:
            raise _RefusedError(1, "the file holds too many or too deeply nested values", _PLAINLY)
        if isinstance(node, yaml.ScalarNode):
            return node.value.strip()
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node, place)
        items = [item for item in node.value if not is_null(item)]
        self.lines.update(((*place, at), item.start_mark.line + 1) for at, item in enumerate(items))
        return [self._value(item, (*place, at)) for at, item in enumerate(items)]
