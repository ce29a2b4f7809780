"""Splits a note into the fields of its frontmatter and its body."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import yaml

from mkdocs_knowledge import limits
from mkdocs_knowledge.paths import ROOT, VaultPath
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.yamlio.loading import explain_error

# Editors and templates leave blank lines, byte order marks and comments above a block.
_OPENING = re.compile(
    r"(?:[\s\ufeff\u200b]|%%.*?%%|<!--.*?-->|<%.*?%>)*+(-{3,}|\+{3,})[^\S\n]*(?:yaml|toml|#[^\n]*)?\n",
    re.DOTALL,
)
_CLOSING = {
    "-": re.compile(r"^(?:-{3,}|\.{3})[^\S\n]*(?:\n|\Z)", re.MULTILINE),
    "+": re.compile(r"^\+{3,}[^\S\n]*(?:\n|\Z)", re.MULTILINE),
}
_UNFENCED = re.compile(r"[^\S\n]*+[\w-]++:.*+(?:\n[^\S\n]*+\S.*+)*+")

Written: TypeAlias = "str | list[Written] | dict[str, Written]"
"""A value with its scalars as they were typed, so that `No` and `2023-02-30` survive."""

_YAML_TAG = "tag:yaml.org,2002:"
_TYPED_TAGS = frozenset(_YAML_TAG + name for name in ("bool", "int", "float", "timestamp"))
_CONSTRUCTOR = yaml.constructor.SafeConstructor()
TOP_LEVEL_KEY = re.compile(r"^(?=[^\s#-])", re.MULTILINE)

_HAS_KEY = re.compile(r"""^["']?\w[\w -]*["']? ?[:=]""", re.MULTILINE)
_STARTS_WITH_KEY = re.compile(r"""["']?[a-z_][\w-]*["']? ?[:=]""")


@dataclass(frozen=True, slots=True)
class HeadBlock:
    text: str
    line: int
    """The number of the text's first line."""
    end: int
    """Where the note goes on after the closing fence."""
    toml: bool = False
    closed: bool = True
    fenced: bool = True
    """MkDocs and Logseq take metadata without fences. To us it is text that may hold a marker."""
    start: int = 0
    """Where the text stands in the note."""


def head_blocks(text: str) -> Iterator[HeadBlock]:
    """Every consecutive block at the start. One that is not closed runs to the end.

    Last come the `key: value` lines that open the note or follow a fence directly.
    """
    position, line = 0, 1
    while opening := _OPENING.match(text, position):
        fence = opening[1][0]
        closing = _CLOSING[fence].search(text, opening.end())
        stop, end = closing.span() if closing else (len(text), len(text))
        line += text.count("\n", position, opening.end())
        start = opening.end()
        yield HeadBlock(text[start:stop], line, end, fence == "+", bool(closing), start=start)
        line += text.count("\n", opening.end(), end)
        position = end
    if not position:
        position = len(text) - len(text.lstrip())
        line += text.count("\n", 0, position)
    if lines := _UNFENCED.match(text, position):
        yield HeadBlock(lines[0], line, lines.end(), fenced=False, start=position)


@dataclass(frozen=True, slots=True)
class Field:
    key: str
    written: Written
    typed: object
    """The value as YAML types it, which is what themes and other plugins expect."""
    path: VaultPath
    line: int


@dataclass(frozen=True, slots=True)
class Fields:
    fields: tuple[Field, ...] = ()
    problem: Problem | None = None


class _UnusableError(Exception):
    """The block is well-formed, but nothing in it can be used."""


def read_fields(block: HeadBlock, path: VaultPath) -> Fields:
    try:
        if len(block.text) > limits.FRONTMATTER_CHARACTERS:
            raise _UnusableError(f"is longer than {limits.FRONTMATTER_CHARACTERS:,} characters")
        return _read_toml(block, path) if block.toml else _read_yaml(block, path)
    except _UnusableError as refusal:
        cause = f"the frontmatter {refusal}, so it is ignored"
        return Fields((), Problem(path, block.line, cause, "Write it as plain `key: value` lines"))


def _read_yaml(block: HeadBlock, path: VaultPath) -> Fields:
    reader = _Reader(path)
    try:
        return Fields(tuple(reader.fields(block.text, block.line)))
    except yaml.YAMLError as error:
        slip = explain_error(error, block.text)
        cause = f"the frontmatter is not valid YAML ({slip.cause})"
        problem = Problem(path, block.line + slip.line - 1, cause, slip.remedy)
        return Fields(tuple(reader.salvage(block)), problem)


def _read_toml(block: HeadBlock, path: VaultPath) -> Fields:
    try:
        as_yaml = yaml.safe_dump(tomllib.loads(block.text))
    except (tomllib.TOMLDecodeError, yaml.YAMLError, RecursionError) as error:
        raise _UnusableError(f"is not valid TOML ({error})") from None
    fields = _Reader(path).fields(as_yaml, block.line)
    return Fields(tuple(Field(f.key, f.written, f.typed, path, block.line) for f in fields))


class _Reader:
    """Unfolds YAML nodes, and counts them, since aliases can multiply a few lines without end."""

    def __init__(self, path: VaultPath) -> None:
        self._path = path
        self._values = 0

    def fields(self, text: str, first_line: int) -> list[Field]:
        root = yaml.compose(text, Loader=yaml.CSafeLoader)
        if root is None:
            return []
        if not isinstance(root, yaml.MappingNode):
            raise yaml.MarkedYAMLError(problem="it holds no `key: value` pairs")
        return [
            Field(key.value, *self._unfold(value, 1), self._path, first_line + key.start_mark.line)
            for key, value in root.value
            if isinstance(key, yaml.ScalarNode)
        ]

    def salvage(self, block: HeadBlock) -> Iterator[Field]:
        """The keys that are valid on their own, so that one mistake costs one value."""
        line = block.line
        for entry in TOP_LEVEL_KEY.split(block.text):
            try:
                yield from self.fields(entry, line)
            except yaml.YAMLError:
                self._count()
            line += entry.count("\n")

    def _unfold(self, node: yaml.Node, depth: int) -> tuple[Written, object]:
        self._count()
        if depth > limits.FRONTMATTER_DEPTH:
            raise _UnusableError(f"is nested more than {limits.FRONTMATTER_DEPTH} deep")
        if isinstance(node, yaml.ScalarNode):
            return _scalar(node)
        if isinstance(node, yaml.SequenceNode):
            items = [self._unfold(item, depth + 1) for item in node.value]
            return [written for written, _ in items], [typed for _, typed in items]
        pairs = {
            key.value: self._unfold(value, depth + 1)
            for key, value in node.value
            if isinstance(key, yaml.ScalarNode)
        }
        return {k: pair[0] for k, pair in pairs.items()}, {k: pair[1] for k, pair in pairs.items()}

    def _count(self) -> None:
        self._values += 1
        if self._values > limits.FRONTMATTER_VALUES:
            raise _UnusableError(f"expands to more than {limits.FRONTMATTER_VALUES:,} values")


def _scalar(node: yaml.ScalarNode) -> tuple[str, object]:
    if node.tag == f"{_YAML_TAG}null":
        return "", None
    if node.tag in _TYPED_TAGS:
        try:
            return node.value, _CONSTRUCTOR.yaml_constructors[node.tag](_CONSTRUCTOR, node)
        except (ValueError, LookupError, AttributeError, OverflowError):
            pass  # An impossible date, or a wrong explicit tag: it stays text.
    return node.value, node.value


@dataclass(frozen=True, slots=True)
class Frontmatter:
    fields: tuple[Field, ...]
    body_start: int
    problems: tuple[Problem, ...]


def frontmatter_of(text: str, path: VaultPath = ROOT) -> Frontmatter:
    """For whoever needs no marker. `path` is what its problems name."""
    return read_frontmatter(list(head_blocks(text)), path)


def read_frontmatter(head: Sequence[HeadBlock], path: VaultPath) -> Frontmatter:
    """`---` is also a rule, so a block that reads as prose is left to the body."""
    fields: list[Field] = []
    problems: list[Problem] = []
    body_start = 0
    for block in head:
        starts_with_key = bool(_STARTS_WITH_KEY.match(block.text))
        if not block.fenced or (body_start and not starts_with_key):
            break
        if not block.closed:
            if not starts_with_key:
                break
            cause = "the frontmatter is never closed, so it is taken to end at the first blank line"
            problems.append(Problem(path, block.line - 1, cause, "Close it with `---`"))
            block = _to_first_blank_line(block)
        read = read_fields(block, path)
        if read.problem and not _HAS_KEY.search(block.text):
            break
        fields += read.fields
        problems += filter(None, [read.problem])
        body_start = block.end
    return Frontmatter(tuple(fields), body_start, tuple(problems))


def _to_first_blank_line(block: HeadBlock) -> HeadBlock:
    text, _, rest = block.text.partition("\n\n")
    return HeadBlock(text, block.line, block.end - len(rest), block.toml)
