"""Splits a note into its YAML, TOML or JSON frontmatter and its body, and reads the fields."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import frontmatter
import yaml
from frontmatter.default_handlers import BaseHandler, JSONHandler, YAMLHandler

from mkdocs_knowledge.paths import ROOT, VaultPath
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.yamlio.dumping import as_yaml
from mkdocs_knowledge.yamlio.loading import (
    TAG,
    WRITE_PLAINLY,
    YamlError,
    check_length,
    check_size,
    compose_parts,
    is_null,
)

# Editors and templates leave blank lines, byte order marks and comments above a block.
_OPENING = re.compile(
    r"(?:[\s\ufeff\u200b]|%%.*?%%|<!--.*?-->|<%.*?%>)*+(-{3,}|\+{3,})[^\S\n]*(?:yaml|toml|#[^\n]*)?\n",
    re.DOTALL,
)
_MAX_BLOCKS = 100  # Each split copies the rest of the note.
_SUBJECT = "the frontmatter"
_UNFENCED = re.compile(r"[^\S\n]*+[\w-]++:.*+(?:\n[^\S\n]*+\S.*+)*+")

Written: TypeAlias = "str | list[Written] | dict[str, Written]"
"""A value with its scalars as they were typed, so that `No` and `2023-02-30` survive."""

_TYPED_TAGS = frozenset(TAG + name for name in ("bool", "int", "float", "timestamp"))
_CONSTRUCTOR = yaml.constructor.SafeConstructor()

_TAB_INDENT = re.compile(r"\n\t+[^\s#]")
_OUTDATED = re.compile(
    r"[ \[,](?:(?i:yes|no|on|off)|0\d+|\d+(?:[:_]\d+)+)(?= *(?:$|[,\]}#]))", re.MULTILINE
)
"""What YAML 1.1, which we read, and 1.2 type differently."""
_HAS_KEY = re.compile(r"""^["']?\w[\w -]*["']? ?[:=]""", re.MULTILINE)
_STARTS_WITH_KEY = re.compile(r"""["']?[a-z_][\w-]*["']? ?[:=]""")


class _YamlHandler(YAMLHandler):
    """Splits at `...` too, and writes with our dumper, which folds no line."""

    FM_BOUNDARY = re.compile(r"\n(?:-{3,}|\.{3})[^\S\n]*(?=\n|\Z)")

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        return as_yaml(metadata).removesuffix("\n")


class _TomlHandler(BaseHandler):
    """Reads with `tomllib`. The library's own handler needs the `toml` package, of TOML 0.5."""

    FM_BOUNDARY = re.compile(r"\n\+{3,}[^\S\n]*(?=\n|\Z)")

    def load(self, fm: str) -> dict[str, Any]:
        return tomllib.loads(fm)


YAML, TOML, JSON = _YamlHandler(), _TomlHandler(), JSONHandler()


@dataclass(frozen=True, slots=True)
class HeadBlock:
    """A block at the start of a note that may be frontmatter."""

    text: str
    line: int
    """The number of the text's first line."""
    end: int
    """Where the note goes on after the closing fence."""
    format: BaseHandler = YAML
    closed: bool = True
    fenced: bool = True
    """MkDocs and Logseq take metadata without fences. To us it is text that may hold a marker."""
    start: int = 0
    """Where the text stands in the note."""


def head_blocks(text: str) -> Iterator[HeadBlock]:
    """Yield each consecutive block at the start of a note. An unclosed one runs to the end.

    Last come the `key: value` lines that open the note or follow a fence directly.
    """
    if block := _json_block(text):
        yield block
        return
    position, line, count = 0, 1, 0
    while opening := _OPENING.match(text, position):
        handler, start = TOML if opening[1][0] == "+" else YAML, opening.end()
        line += text.count("\n", position, start)
        count += 1
        try:
            # The boundaries start with a line break, which is quicker to find than a line's start.
            own, rest = handler.split(f"\n{opening[1]}{text[start - 1 :]}")
            closed = count < _MAX_BLOCKS
        except ValueError:
            closed = False
        stop = start + len(own) if closed else len(text)
        position = len(text) - max(len(rest) - 1, 0) if closed else stop
        yield HeadBlock(text[start:stop], line, position, handler, closed, start=start)
        line += text.count("\n", start, position)
    if not position:
        position = len(text) - len(text.lstrip())
        line += text.count("\n", 0, position)
    if lines := _UNFENCED.match(text, position):
        yield HeadBlock(lines[0], line, lines.end(), fenced=False, start=position)


def _json_block(text: str) -> HeadBlock | None:
    """Return the valid object that opens a note. With no text below it, it is the body itself."""
    if not text.startswith("{\n"):
        return None
    with suppress(ValueError, RecursionError):
        own, body = JSON.split(text)
        check_length(own)
        if body.strip() and JSON.load(own, object_pairs_hook=_without_repeats):
            return HeadBlock(own, 1, len(own) + 1, JSON)
    return None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(values := dict(pairs)) < len(pairs):
        raise ValueError("a repeated key could hide a privacy marker")
    return values


def with_frontmatter(fields: Mapping[str, object], body: str) -> str:
    """Return a note of these fields, as YAML, and this body."""
    post = frontmatter.Post("", YAML)  # Given the body, the library would strip it.
    post.metadata.update(fields)
    return f"{frontmatter.dumps(post)}\n{body}"


@dataclass(frozen=True, slots=True)
class Field:
    """A top-level key of the frontmatter, with its value and its place."""

    key: str
    written: Written
    typed: object
    """The value as YAML types it, which is what themes and other plugins expect."""
    path: VaultPath
    line: int
    in_obsidian: list[object] | None = None
    """Given where Obsidian reads it otherwise: a list of that one value, or of none."""


@dataclass(frozen=True, slots=True)
class Fields:
    fields: tuple[Field, ...] = ()
    problem: Problem | None = None


def read_fields(block: HeadBlock, path: VaultPath, subject: str = _SUBJECT) -> Fields:
    """Read the fields of a block. A mistake in YAML costs only the value that it is in.

    `subject` is what a problem calls the block.
    """
    try:
        check_length(block.text, subject)
        parts, error = compose_parts(_as_yaml(block, subject), subject)
        check_size([part.root for part in parts], subject)
    except YamlError as refusal:
        cause = f"{refusal.cause}, so it is ignored" if subject == _SUBJECT else refusal.cause
        return Fields((), Problem(path, block.line, cause, WRITE_PLAINLY))
    fields = tuple(
        Field(key.value, *_unfold(value), path, block.line + part.lines_above + key.start_mark.line)
        for part in parts
        for key, value in part.root.value
        if isinstance(key, yaml.ScalarNode)
    )
    is_askew = subject == _SUBJECT and (block.line > 2 or _TAB_INDENT.search(block.text))
    if error or is_askew or len({field.key for field in fields}) < len(fields):
        fields = tuple(replace(field, in_obsidian=[]) for field in fields)
    elif _OUTDATED.search(block.text):
        nodes = {
            key.value: node for part in parts for key, node in part.root.value if key.id == "scalar"
        }
        fields = tuple(replace(f, in_obsidian=[_unfold(nodes[f.key], _modern)[1]]) for f in fields)
    if block.format is not YAML:  # TOML and JSON are read without positions.
        fields = tuple(replace(field, line=block.line) for field in fields)
    if not error:
        return Fields(fields)
    return Fields(fields, Problem(path, block.line + error.line - 1, error.cause, error.remedy))


def _as_yaml(block: HeadBlock, subject: str) -> str:
    if block.format is YAML:
        return block.text
    try:
        return yaml.safe_dump(block.format.load(block.text))
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        language = "TOML" if block.format is TOML else "JSON"
        raise YamlError(1, f"{subject} is not valid {language} ({error})", WRITE_PLAINLY) from None


def _unfold(
    node: yaml.Node, scalar: Callable[[yaml.ScalarNode], tuple[str, object]] | None = None
) -> tuple[Written, object]:
    """Return a node's value both as it is written and as YAML types it."""
    if isinstance(node, yaml.ScalarNode):
        return (scalar or _scalar)(node)
    if isinstance(node, yaml.SequenceNode):
        items = [_unfold(item, scalar) for item in node.value]
        return [written for written, _ in items], [typed for _, typed in items]
    pairs = {
        k.value: _unfold(value, scalar) for k, value in node.value if isinstance(k, yaml.ScalarNode)
    }
    return {k: pair[0] for k, pair in pairs.items()}, {k: pair[1] for k, pair in pairs.items()}


def _scalar(node: yaml.ScalarNode) -> tuple[str, object]:
    if is_null(node):
        return "", None
    if node.tag in _TYPED_TAGS:
        try:
            return node.value, _CONSTRUCTOR.yaml_constructors[node.tag](_CONSTRUCTOR, node)
        except (ValueError, LookupError, AttributeError, OverflowError):
            pass  # An impossible date, or a wrong explicit tag: it stays text.
    return node.value, node.value


def _modern(node: yaml.ScalarNode) -> tuple[str, object]:
    """Type a scalar by YAML 1.2, in which `no` and `7:30` are text, and `010` is ten."""
    if node.style or not _OUTDATED.fullmatch(f" {node.value}"):
        return _scalar(node)
    return node.value, float(node.value) if node.value.isdecimal() else node.value


@dataclass(frozen=True, slots=True)
class Frontmatter:
    """The fields of all of a note's blocks, and where its body starts."""

    fields: tuple[Field, ...]
    body_start: int
    problems: tuple[Problem, ...]


def frontmatter_of(text: str, path: VaultPath = ROOT) -> Frontmatter:
    """Read the frontmatter of a note's text. `path` is what its problems name."""
    return read_frontmatter(list(head_blocks(text)), path)


def read_frontmatter(head: Sequence[HeadBlock], path: VaultPath) -> Frontmatter:
    """Read a note's blocks. `---` is also a rule, so one that reads as prose is left as body."""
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
    return HeadBlock(text, block.line, block.end - len(rest), block.format)
