"""What is wrong with an entity's values, in words that say what to type instead."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from mkdocs_knowledge.career.entities.kinds import key_name
from mkdocs_knowledge.career.models import Part
from mkdocs_knowledge.yamlio.loading import Place

_ID = ("is not an id", "Use up to 100 lower-case letters, digits and single hyphens")
_PAIRS = ("is not a set of keys", "Write indented `key: value` lines below it")
_SWITCH = ("is neither true nor false", "Write `true` or `false`")
_YEARS = ("is not a number from 0 to 80", "Write one like `4` or `2.5`")
_WORDING = {
    "missing": ("is missing", "Add it"),
    "string_type": ("is not text", "Put quotes around text that holds a colon or brackets"),
    "string_too_short": ("is empty", "Fill it in, or remove it"),
    "string_pattern_mismatch": _ID,
    "string_too_long": _ID,
    "tuple_type": ("is not a list", "Start each item's line with `- `"),
    "model_type": _PAIRS,
    "dict_type": _PAIRS,
    "bool_parsing": _SWITCH,
    "bool_type": _SWITCH,
}
_BY_KEY = {
    "years": _YEARS,
    "format": ("is not a format that this version reads", "Upgrade mkdocs-knowledge"),
}
_MARKERS = frozenset({"publish", "draft", "private"})


class Fault(NamedTuple):
    place: Place
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.cause}. {self.remedy}."


def faults_in(error: ValidationError) -> list[Fault]:
    return [_fault(details) for details in error.errors(include_url=False)]


def unknown_keys(part: Part, place: Place = ()) -> Iterator[Fault]:
    """A key that starts with `x-` is its writer's own business."""
    for key in part.model_extra or ():
        if not key.startswith("x-") and (place or key not in _MARKERS):
            near = get_close_matches(key, map(key_name, type(part).model_fields), 1)
            remedy = f"Did you mean `{near[0]}`?" if near else f"Remove it, or call it `x-{key}`"
            yield Fault((*place, key), f"`{dotted((*place, key))}` is not a known key", remedy)
    for name, value in vars(part).items():
        if isinstance(value, Part):
            yield from unknown_keys(value, (*place, key_name(name)))
        elif value and isinstance(value, tuple | dict):
            for at, item in value.items() if isinstance(value, Mapping) else enumerate(value):
                if isinstance(item, Part):
                    yield from unknown_keys(item, (*place, key_name(name), at))


def dotted(place: Place) -> str:
    return "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in place).lstrip(".")


def _fault(details: ErrorDetails) -> Fault:
    place = tuple(p if isinstance(p, int) else key_name(p) for p in details["loc"] if p != "[key]")
    fault, remedy = _wording(details, place)
    typed = details["input"]
    shown = f" ({typed[:40]})" if isinstance(typed, str) and typed else ""
    return Fault(place, f"`{dotted(place)}`{shown} {fault}", remedy)


def _wording(details: ErrorDetails, place: Place) -> tuple[str, str]:
    context = details.get("ctx", {})
    if details["type"] == "literal_error":
        return "is not a known value", "Write " + context["expected"].replace("'", "`")
    if details["type"] == "value_error":
        fault = str(context["error"])
        is_date = fault.endswith(("a date", "month first"))
        return fault, "Write it as YYYY, YYYY-MM or YYYY-MM-DD" if is_date else "Correct it"
    by_type = _WORDING.get(details["type"], (f"is wrong ({details['msg']})", "Correct it"))
    return _BY_KEY.get(str(place[-1]), by_type) if place else by_type
