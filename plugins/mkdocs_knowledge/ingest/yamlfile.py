"""Reads a YAML file of settings into typed values, and says on which line a mistake is."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import msgspec
import yaml

from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.yamlio.loading import Place, YamlError, check_look_alikes, line_of, load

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
    """A file of settings in which `${NAME}` stands for an environment variable.

    Places are written as `$.sources[0].name`. No message shows a value: it may be a secret.
    """

    def __init__(self, file: Path, environment: Mapping[str, str], *, is_strict: bool) -> None:
        self._file, self._environment, self._is_strict = file, environment, is_strict
        self._lines: dict[str, int] = {}
        self.variables: dict[str, list[str]] = {}
        """The names that are used at each place."""
        self.unset: list[tuple[str, str]] = []
        """The place and the cause of each error that a strict reading would have raised."""

    def read(self, shape: type[_Shape]) -> _Shape:
        """Return the settings as this type, or raise `UsageError` with the line of a mistake."""
        values = self._with_variables(self._load() or {}, "$")
        try:
            return msgspec.convert(values, shape, strict=False)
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
        """Return the error to raise for a mistake at a place."""
        name = f"`{place[2:]}`: " if place[2:] else ""
        line = self._lines.get(place) or self._lines.get(place.rpartition(".")[0], 1)
        return UsageError(f"{self._file}:{line}: {name}{cause.rstrip('.')}.")

    def _load(self) -> object:
        try:
            check_look_alikes(text := decode(self._file.read_bytes()).rstrip())
            document = load(text, scalar=_typed, merge_keys=True, null_items=True)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise UsageError(f"{self._file}: cannot be read ({error.strerror}).") from None
        except YamlError as error:
            raise UsageError(f"{self._file}:{error}") from None
        self._lines = {_dotted(place): line for place, line in document.lines.items()}
        return document.values

    def _with_variables(self, value: object, place: str) -> object:
        match value:
            case {"enabled": False}:  # What is switched off needs no secrets.
                return value
            case dict():
                return {k: self._with_variables(v, f"{place}.{k}") for k, v in value.items()}
            case list():
                return [self._with_variables(v, f"{place}[{at}]") for at, v in enumerate(value)]
            case str() if "${" in value:
                return self._expanded(value, place)
        return value

    def _expanded(self, text: str, place: str) -> str:
        self.variables[place] = [name for escaped, name in _VARIABLE.findall(text) if not escaped]
        try:
            return expand(text, self._environment)
        except KeyError as unset:
            self.unset.append((place, f"the variable `{unset.args[0]}` is not set"))
            if not self._is_strict:
                return text
            raise self.error(*self.unset[-1]) from None


def _dotted(place: Place) -> str:
    return "$" + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)


def _typed(node: yaml.ScalarNode) -> object:
    """Return a boolean, an integer or a string. Dates, `007` and `1.10` stay as typed."""
    if node.tag.startswith("!"):
        raise YamlError(line_of(node), "tags are not read", "Write a variable as `${NAME}`")
    match node.tag.rpartition(":")[2]:
        case "bool":
            return _TRUTHS.get(node.value.lower(), node.value)
        case "int" if _INTEGER.fullmatch(node.value):
            return int(node.value)
    return node.value
