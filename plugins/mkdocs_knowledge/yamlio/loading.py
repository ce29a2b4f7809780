"""Loads YAML within limits, with the position of each value and the likely cause of an error."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import yaml

from mkdocs_knowledge import limits

Place: TypeAlias = tuple[str | int, ...]
"""The keys and indexes that lead to a value, such as `("education", 0, "degree")`."""

TAG = "tag:yaml.org,2002:"
WRITE_PLAINLY = "Write it as plain `key: value` lines"

_NULL = f"{TAG}null"
_CLOSING_FENCE = re.compile(r"^---\s*\Z", re.MULTILINE)
_TOP_LEVEL_KEY = re.compile(r"^(?=[^\s#-])", re.MULTILINE)
_COMMENT = re.compile(r"(?<!\S)#.*")
_QUOTE = "Put quotes around a value that holds a colon or starts with a symbol"
# What looks right on a screen, each with its cause and its remedy.
_LOOK_ALIKES = {
    r"^ *+[\xa0\u3000]|[:|>\]\"'-][\xa0\u3000]": (
        "it has a no-break space, as in text that is copied from a page",
        "Type a plain space",
    ),
    r"^ *+\t": ("it is indented with a tab", "Indent it with spaces"),
    r"[:-] ++[“”‘’„]": ("it has typographic quotes", "Type plain ones"),
}
_NEARBY = _LOOK_ALIKES | {
    r"^```": ("it has the fence of a code block", "Remove that line"),
    r"^ *+[\w-]++:(?!//)\S": ("a colon has no space after it", "Add one"),
    r"\t": ("it has a tab", "Type a space"),
}
_FAR = next(iter(_LOOK_ALIKES))  # It joins lines into one value, so the parser stops much later.


class YamlError(ValueError):
    """A mistake in YAML: its line, counted from 1, its cause and its remedy."""

    def __init__(self, line: int, cause: str, remedy: str) -> None:
        super().__init__(line, cause, remedy)
        self.line, self.cause, self.remedy = line, cause, remedy

    def __str__(self) -> str:
        return f"{self.line}: {self.cause}. {self.remedy}."


@dataclass(frozen=True)
class YamlDocument:
    """The values of a YAML text, and the line of each."""

    values: Any = field(default_factory=dict)
    lines: Mapping[Place, int] = field(default_factory=dict)

    def line(self, place: Place) -> int:
        """Return the line of a value, or of the nearest one around it that is written."""
        while place and place not in self.lines:
            place = place[:-1]
        return self.lines.get(place, 1)


class YamlPart(NamedTuple):
    """A valid mapping within a larger text. The marks of its nodes count from its own start."""

    text: str
    root: yaml.MappingNode
    offset: int = 0
    lines_above: int = 0


def is_null(node: yaml.Node) -> bool:
    return node.tag == _NULL


def pairs_of(node: yaml.Node | None) -> list[tuple[yaml.Node, yaml.Node]]:
    """Return the keys and values of a mapping, and nothing for any other node."""
    return node.value if isinstance(node, yaml.MappingNode) else []


def children_of(node: yaml.Node) -> list[yaml.Node]:
    """Return the items of a list, or the values of a mapping."""
    if isinstance(node, yaml.SequenceNode):
        return list(node.value)
    return [value for _, value in pairs_of(node)]


def without_closing_fence(text: str) -> str:
    """Drop a last line of `---`, which people keep from a frontmatter block."""
    return _CLOSING_FENCE.sub("", text)


def compose(text: str) -> yaml.Node | None:
    """Parse YAML to nodes. Pass them to `check_size` before following their aliases."""
    root: yaml.Node | None = yaml.compose(text, Loader=yaml.CSafeLoader)
    return root


def compose_parts(text: str, subject: str = "it") -> tuple[list[YamlPart], YamlError | None]:
    """Parse a mapping. If it has an error, return that with each top-level entry that is valid.

    `subject` is what the error calls the text.
    """
    try:
        if (root := compose(text)) is None:
            return [], None
        if not isinstance(root, yaml.MappingNode):
            raise yaml.MarkedYAMLError(problem="it holds no `key: value` pairs")
    except yaml.YAMLError as error:
        return list(_valid_entries(text)), explain_error(error, text, subject)
    return [YamlPart(text, root)], None


def _valid_entries(text: str) -> Iterator[YamlPart]:
    offset = lines_above = 0
    for entry in _TOP_LEVEL_KEY.split(text, limits.FRONTMATTER_VALUES):
        with suppress(yaml.YAMLError):
            if isinstance(root := compose(entry), yaml.MappingNode):
                yield YamlPart(entry, root, offset, lines_above)
        offset += len(entry)
        lines_above += entry.count("\n")


def check_length(text: str, subject: str = "it") -> None:
    """Raise `YamlError` if a text is too long to parse."""
    if len(text) > limits.FRONTMATTER_CHARACTERS:
        cause = f"{subject} is longer than {limits.FRONTMATTER_CHARACTERS:,} characters"
        raise YamlError(1, cause, "Shorten it")


def check_size(
    roots: Sequence[yaml.Node],
    subject: str = "it",
    *,
    max_values: int = limits.FRONTMATTER_VALUES,
    max_depth: int = limits.FRONTMATTER_DEPTH,
) -> None:
    """Raise `YamlError` if there are too many values or levels once aliases are expanded."""
    level, count = roots, 0
    for _ in range(max_depth + 1):
        below: list[yaml.Node] = []
        for node in level:
            if not isinstance(node, yaml.ScalarNode):
                below += children_of(node)
                if count + len(below) > max_values:
                    cause = f"{subject} expands to more than {max_values:,} values"
                    raise YamlError(1, cause, WRITE_PLAINLY)
        if not below:
            return
        level, count = below, count + len(below)
    raise YamlError(1, f"{subject} is nested more than {max_depth} deep", WRITE_PLAINLY)


def load(
    text: str,
    subject: str = "it",
    *,
    scalar: Callable[[yaml.ScalarNode], object] = lambda node: node.value,
    key_name: Callable[[str], str] = str,
    merge_keys: bool = False,
    null_items: bool = False,
) -> YamlDocument:
    """Load a file's text as dictionaries, lists and whatever `scalar` returns, or raise YamlError.

    By default, scalars stay as they were typed, so `No` and `007` survive. Nulls are left out,
    unless they are items and `null_items` is set. Keys with the same `key_name` are an error.
    """
    check_length(text, subject)
    try:
        root = compose(without_closing_fence(text))
    except yaml.YAMLError as error:
        raise explain_error(error, text, subject) from None
    if root is None:
        return YamlDocument(None)
    check_size([root], subject)
    builder = _Builder(scalar, key_name, merge_keys, null_items)
    return YamlDocument(builder.value(root, ()), builder.lines)


@dataclass
class _Builder:
    scalar: Callable[[yaml.ScalarNode], object]
    key_name: Callable[[str], str]
    merge_keys: bool
    null_items: bool
    lines: dict[Place, int] = field(default_factory=dict)

    def value(self, node: yaml.Node, place: Place) -> object:
        if isinstance(node, yaml.ScalarNode):
            return None if is_null(node) else self.scalar(node)
        if isinstance(node, yaml.SequenceNode):
            items = [item for item in node.value if self.null_items or not is_null(item)]
            self.lines.update(((*place, at), line_of(item)) for at, item in enumerate(items))
            return [self.value(item, (*place, at)) for at, item in enumerate(items)]
        entries = self._entries(node)
        self.lines.update(((*place, name), line) for name, (line, _) in entries.items())
        return {
            name: self.value(value, (*place, name))
            for name, (_, value) in entries.items()
            if not is_null(value)
        }

    def _entries(self, node: yaml.Node) -> dict[str, tuple[int, yaml.Node]]:
        """Return the line and value of each key, with those that `<<` merges in."""
        entries: dict[str, tuple[int, yaml.Node]] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise YamlError(line_of(key), "a key is not a word", _QUOTE)
            if first := entries.get(name := self.key_name(key.value)):
                cause = f"`{key.value}` is given twice, here and on line {first[0]}"
                raise YamlError(line_of(key), cause, "Keep one")
            entries[name] = line_of(key), value
        if self.merge_keys and "<<" in entries:
            line, merged = entries.pop("<<")
            for parent in merged.value if isinstance(merged, yaml.SequenceNode) else [merged]:
                if not isinstance(parent, yaml.MappingNode):
                    raise YamlError(line, "`<<` names no mapping", WRITE_PLAINLY)
                entries = self._entries(parent) | entries
        return entries


def line_of(node: yaml.Node) -> int:
    return node.start_mark.line + 1


def top_level_values(text: str) -> dict[str, object]:
    """Check YAML of any size, and return the scalars under its top-level keys.

    It reads the parser's events, so it keeps no tree, obeys no tag and expands no alias.
    """
    depth, top = 0, []
    try:
        for event in yaml.parse(text, Loader=yaml.CSafeLoader):
            if depth == 1 and isinstance(event, yaml.NodeEvent):
                top.append(getattr(event, "value", ""))
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.MARKUP_DEPTH:
                raise yaml.MarkedYAMLError(problem="it is nested too deeply")
    except yaml.YAMLError as error:
        raise explain_error(error, text) from None
    return dict(zip(top[::2], top[1::2], strict=False))


def explain_error(error: Exception, text: str, subject: str = "it") -> YamlError:
    """Return the likely cause of an error from PyYAML, which names only the symptom."""
    stop = getattr(error, "problem_mark", None)
    start = getattr(error, "context_mark", None) or stop
    lines = _lines(text)[: stop.line + 1 if stop else None]
    first_near = max(0, len(lines) - 2) if stop else 0
    found = _first(lines, {_FAR: _LOOK_ALIKES[_FAR]}) or _first(lines, _NEARBY, first_near)
    symptom = getattr(error, "problem", None) or getattr(error, "reason", None) or str(error)
    found = found or YamlError(start.line + 1 if start else 1, symptom, _QUOTE)
    return YamlError(found.line, f"{subject} is not valid YAML ({found.cause})", found.remedy)


def check_look_alikes(text: str) -> None:
    """Raise `YamlError` for a character that looks right but changes what valid YAML means."""
    if found := _first(_lines(text), _LOOK_ALIKES):
        raise found


def _lines(text: str) -> list[str]:
    return [line if line.strip(" \t") else "" for line in _COMMENT.sub("", text).split("\n")]


def _first(lines: list[str], hints: dict[str, tuple[str, str]], start: int = 0) -> YamlError | None:
    found = (
        YamlError(number, *hint)
        for number, line in enumerate(lines[start:], start + 1)
        for pattern, hint in hints.items()
        if re.search(pattern, line)
    )
    return next(found, None)
