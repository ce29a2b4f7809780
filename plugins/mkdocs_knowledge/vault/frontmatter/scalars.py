"""Where the strings of a YAML or TOML block stand, and how to put other text in their place."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import yaml

from mkdocs_knowledge import limits
from mkdocs_knowledge.paths import ROOT
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.vault.frontmatter.blocks import head_blocks
from mkdocs_knowledge.vault.frontmatter.fields import TOP_LEVEL_KEY
from mkdocs_knowledge.vault.frontmatter.parsing import read_frontmatter

ITEM = "-"
"""Stands for a list's item among a scalar's keys."""

_UNQUOTED_LINK = re.compile(r"\[\[[^\[\]\n]+\]\]")
_TOML_TOKEN = re.compile(
    r"""^[ \t]*+\[++(?P<table>[\w.-]++)\]++|(?<![\w-])(?P<key>[\w-]++)[ \t]*+=|#.*"""
    r"""|(?P<string>"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|[\[{\]}]""",
    re.MULTILINE,
)
_UNPRINTABLE = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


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


def quoted(text: str) -> str:
    """A string that YAML and TOML both read as this text, and as nothing more."""
    escaped = json.dumps(text, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda character: f"\\u{ord(character[0]):04x}", escaped)


def head_scalars(text: str) -> tuple[list[Scalar], int]:
    """Those of a note's frontmatter, and where its body starts."""
    head = list(head_blocks(text))
    body_start = read_frontmatter(head, ROOT).body_start
    scalars: list[Scalar] = []
    for block in (block for block in head if block.start < body_start):
        scalars += scalars_in(block.text[: body_start - block.start], block.start, toml=block.toml)
    return scalars, body_start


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
