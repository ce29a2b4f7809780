"""Reads a YAML file of settings into typed values, and says on which line a mistake is."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
import yaml

from mkdocs_knowledge import limits
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.yamlio.loading import explain_error, look_alike

_Shape = TypeVar("_Shape")

_VARIABLE = re.compile(r"\$(\$?)\{([^{}\n]*)\}")
_WHERE = re.compile(r" - at `(\$.*)`$")
_UNKNOWN = re.compile(r"Object contains unknown field `(.*)`")
_INTEGER = re.compile(r"0|[1-9]\d{0,17}")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def expand(text: str, environment: Mapping[str, str]) -> str:
    """Replace each `${NAME}`; `$${NAME}` stays. Raises KeyError if one is unset or empty."""

    def value(variable: re.Match[str]) -> str:
        if variable[1]:
            return variable[0][1:]
        if not environment.get(variable[2]):
            raise KeyError(variable[2])
        return environment[variable[2]].strip()

    return _VARIABLE.sub(value, text)


class SettingsFile:
    """Places are written as `$.sources[0].name`. No message shows a value: it may be a secret."""

    def __init__(self, file: Path, environment: Mapping[str, str], *, is_strict: bool) -> None:
        self._file, self._environment, self._is_strict = file, environment, is_strict
        self._lines: dict[str, int] = {}
        self.variables: dict[str, list[str]] = {}
        """The names that are used at each place."""
        self.unset: list[tuple[str, str]] = []
        """The place and the cause of each error that a strict reading would have raised."""

    def read(self, shape: type[_Shape]) -> _Shape:
        root = self._compose()
        try:
            return msgspec.convert((root and self._value(root, "$")) or {}, shape, strict=False)
        except msgspec.ValidationError as error:
            place = where[1] if (where := _WHERE.search(str(error))) else "$"
            cause = _WHERE.sub("", str(error)).replace("`object`", "`key: value` lines")
            if unknown := _UNKNOWN.fullmatch(cause):
                place, cause = f"{place}.{unknown[1]}", "there is no such setting"
            cause = cause.replace("Object missing required field", "it needs")
            cause = re.sub(r"Expected `str.*`, got `(bool|int)`", "put quotes around it", cause)
            raise self.error(
                place, re.sub(r"Invalid enum value.*", "unknown value", cause)
            ) from None

    def error(self, place: str, cause: str) -> UsageError:
        name = f"`{place[2:]}`: " if place[2:] else ""
        line = self._lines.get(place) or self._lines.get(place.rpartition(".")[0], 1)
        return UsageError(f"{self._file}:{line}: {name}{cause.rstrip('.')}.")

    def _compose(self) -> yaml.Node | None:
        try:
            text = decode(self._file.read_bytes()).rstrip().removesuffix("\n---")
        except FileNotFoundError:
            return None
        except OSError as error:
            raise UsageError(f"{self._file}: cannot be read ({error.strerror}).") from None
        if slip := look_alike(text):
            raise UsageError(f"{self._file}:{slip.line}: {slip.cause}. {slip.remedy}.")
        try:
            root: yaml.Node | None = yaml.compose(text, Loader=yaml.CSafeLoader)
        except yaml.YAMLError as error:
            line, cause, remedy = explain_error(error, text)
            raise UsageError(f"{self._file}:{line}: not valid YAML ({cause}). {remedy}.") from None
        return root

    def _value(self, node: yaml.Node, place: str, *, expands: bool = True) -> object:
        self._lines.setdefault(place, node.start_mark.line + 1)
        if len(self._lines) > limits.FRONTMATTER_VALUES or len(place) > limits.MARKUP_DEPTH * 4:
            raise self.error("$", "with its aliases expanded, it has too many values or levels")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place, expands=expands)
        if isinstance(node, yaml.SequenceNode):
            items = enumerate(node.value)
            return [self._value(item, f"{place}[{at}]", expands=expands) for at, item in items]
        if node.tag.startswith("!"):
            raise self.error(place, "tags are not read. Write a variable as `${NAME}`")
        if "${" in node.value:
            return self._expanded(node.value, place) if expands else node.value
        return _typed(node)

    def _mapping(self, node: yaml.MappingNode, place: str, *, expands: bool) -> dict[str, object]:
        names = set()
        for key, _ in node.value:
            self._lines[f"{place}.{key.value}"] = key.start_mark.line + 1
            if str(key.value) in names:
                raise self.error(f"{place}.{key.value}", "it is given twice")
            names.add(str(key.value))
        with suppress(yaml.YAMLError):  # Then `<<` is reported as an unknown setting.
            yaml.constructor.SafeConstructor().flatten_mapping(node)
        pairs = {str(key.value): value for key, value in node.value}
        # What is switched off needs no secrets.
        expands &= "enabled" not in pairs or _typed(pairs["enabled"]) is not False
        values = {k: self._value(v, f"{place}.{k}", expands=expands) for k, v in pairs.items()}
        return {key: value for key, value in values.items() if value is not None}

    def _expanded(self, text: str, place: str) -> str:
        self.variables[place] = [name for escaped, name in _VARIABLE.findall(text) if not escaped]
        try:
            return expand(text, self._environment)
        except KeyError as unset:
            self.unset.append((place, f"the variable `{unset.args[0]}` is not set"))
            if not self._is_strict:
                return text
            raise self.error(*self.unset[-1]) from None


def _typed(node: yaml.Node) -> object:
    """Dates, `007` and `1.10` stay as they were typed."""
    match node.tag.rpartition(":")[2]:
        case "null":
            return None
        case "bool":
            return _TRUTHS.get(node.value.lower(), node.value)
        case "int" if _INTEGER.fullmatch(node.value):
            return int(node.value)
    return node.value
