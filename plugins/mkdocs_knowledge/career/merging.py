"""Adds new facts to known ones, and finds where they disagree."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mkdocs_knowledge.career.faults import dotted
from mkdocs_knowledge.paths import fold
from mkdocs_knowledge.yamlio.loading import Place

_IDENTIFYING = ("language", "institution", "degree", "title")
"""The keys by which two items of a list are known to be about one thing."""


@dataclass(frozen=True, slots=True)
class Conflict:
    entity: str
    field: str
    """Such as `contact.email` or `languages[1].level`."""
    existing: object
    proposed: object

    def __str__(self) -> str:
        return f"`{self.field}` of {self.entity} is {self.existing!r}, not {self.proposed!r}"


def merge(
    known: Mapping[str, Any], new: Mapping[str, Any], *, overwrite: bool = False
) -> tuple[dict[str, Any], list[Conflict]]:
    """Lists grow, and gaps are filled. Any other change is a conflict, made only by `overwrite`."""
    merger = _Merger(str(known.get("id", "")), overwrite)
    return merger.merged(known, new, ()), merger.conflicts


class _Merger:
    def __init__(self, entity: str, overwrite: bool) -> None:
        self._entity, self._overwrite = entity, overwrite
        self.conflicts: list[Conflict] = []

    def merged(self, known: Any, new: Any, place: Place) -> Any:
        if known is None and isinstance(new, list):
            known = []
        if known is None or known == new:
            return new
        if isinstance(known, Mapping) and isinstance(new, Mapping):
            return {**known, **{k: self.merged(known.get(k), new[k], (*place, k)) for k in new}}
        if isinstance(known, list) and isinstance(new, list):
            return self._grown(known, new, place)
        self.conflicts.append(Conflict(self._entity, dotted(place), known, new))
        return new if self._overwrite else known

    def _grown(self, known: list[Any], new: list[Any], place: Place) -> list[Any]:
        items = list(known)
        for item in new:
            if item in items:
                continue
            at = next((at for at, old in enumerate(items) if _is_about(old, item)), None)
            if at is None:
                items.append(item)
            elif isinstance(item, Mapping):
                rest = {
                    k: v for k, v in item.items() if k not in _IDENTIFYING or k not in items[at]
                }
                items[at] = self.merged(items[at], rest, (*place, at))
        return items


def _is_about(old: object, new: object) -> bool:
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        shared = [key for key in _IDENTIFYING if key in old and key in new]
        return bool(shared) and all(_is_about(old[key], new[key]) for key in shared)
    return fold(str(old)) == fold(str(new))
