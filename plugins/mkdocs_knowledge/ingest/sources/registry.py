"""Finds a type of source by its name, among ours and other packages', and checks parameters."""

import re
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from importlib.metadata import entry_points
from typing import TypeVar

import msgspec

from mkdocs_knowledge.ingest.items import Source
from mkdocs_knowledge.problems import UsageError, needs_extra

GROUP = "mkdocs_knowledge.sources"


def source_type(name: str) -> type[Source]:
    """Return the class that is registered under a name. Raises UsageError if there is none."""
    known = entry_points(group=GROUP)
    if name not in known.names:
        names = ", ".join(sorted(known.names))
        raise UsageError(f"There is no type of source `{name}`. Choose one of: {names}.")
    entry, subject = known[name], f"The `{name}` source"
    is_ours = entry.module.startswith("mkdocs_knowledge.")
    try:
        with needs_extra("ingest", subject) if is_ours else nullcontext():
            found: type[Source] = entry.load()
    except (ImportError, AttributeError) as error:
        raise UsageError(f"{subject} cannot be loaded: {error}. Reinstall its package.") from None
    return found


class Params(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The base of a source's parameters."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}(...)"  # Any value may be a secret.


_Params = TypeVar("_Params", bound=Params)
_Value = TypeVar("_Value", bound=str | int)
_PLACE = re.compile(r" - at `\$\.(\w+)[^`]*`$")
_EXPECTED = re.compile(r"Expected `([^`]+)`")
_KINDS = {"str": "text", "array": "a list", "bool": "true or false", "int": "a number"}


def read_params(params: Mapping[str, object], shape: type[_Params]) -> _Params:
    """Return the parameters as `shape`. A ValueError names a parameter, but never its value."""
    fields = {field.name: field for field in msgspec.structs.fields(shape)}
    if unknown := sorted(str(name) for name in params if name not in fields):
        raise ValueError(f"`{unknown[0]}` is not one of its parameters: {', '.join(fields)}")
    for name, field in fields.items():
        if field.required and not params.get(name):
            raise ValueError(f"`{name}` is missing")
    try:
        return msgspec.convert(dict(params), shape, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(_without_value(str(error))) from None


def one_of(name: str, value: str, choices: Sequence[str]) -> None:
    """Raise ValueError if a value is set and is none of the choices."""
    if value and value not in choices:
        raise ValueError(f"`{name}` must be {' or '.join(choices)}")


def as_list(value: _Value | Sequence[_Value]) -> list[str]:
    """Return one value or several as a list of strings."""
    return [str(value)] if isinstance(value, str | int) else [str(each) for each in value]


def _without_value(message: str) -> str:
    place, expected = _PLACE.search(message), _EXPECTED.match(message)
    subject = f"`{place[1]}`" if place else "a parameter"
    if not expected:
        return f"{subject} is not valid"
    kinds = (_KINDS.get(kind, kind) for kind in expected[1].split(" | "))
    return f"{subject} must be {' or '.join(kinds)}"
