"""Merges new values into an entity and finds the conflicts, without touching its file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import ValidationError

from mkdocs_knowledge.career.entities.kinds import ONGOING, PRESENT, key_name
from mkdocs_knowledge.career.models import MODELS, Entity, Experience
from mkdocs_knowledge.career.records import FieldError, dotted, field_errors
from mkdocs_knowledge.paths import fold
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.yamlio.loading import Place

_IDENTIFYING = ("language", "institution", "degree", "title")
"""The keys by which two items of a list are known to be about one thing."""


@dataclass(frozen=True, slots=True)
class FieldConflict:
    """A proposed value that differs from the stored one."""

    entity: str
    field: str
    """Such as `contact.email` or `languages[1].level`."""
    existing: object
    proposed: object

    def __str__(self) -> str:
        return f"`{self.field}` of {self.entity} is {self.existing!r}, not {self.proposed!r}"


def merge(
    known: Mapping[str, Any], new: Mapping[str, Any], *, overwrite: bool = False
) -> tuple[dict[str, Any], list[FieldConflict]]:
    """Return the merged values and the conflicts.

    Lists grow, and gaps are filled. Any other change is a conflict, applied only with `overwrite`.
    """
    merger = _Merger(str(known.get("id", "")), overwrite)
    return merger.merged(known, new, ()), merger.conflicts


class _Merger:
    def __init__(self, entity: str, overwrite: bool) -> None:
        self._entity, self._overwrite = entity, overwrite
        self.conflicts: list[FieldConflict] = []

    def merged(self, known: Any, new: Any, place: Place) -> Any:
        if known is None and isinstance(new, list):
            known = []
        if known is None or known == new:
            return new
        if isinstance(known, Mapping) and isinstance(new, Mapping):
            return {**known, **{k: self.merged(known.get(k), new[k], (*place, k)) for k in new}}
        if isinstance(known, list) and isinstance(new, list):
            return self._merge_lists(known, new, place)
        self.conflicts.append(FieldConflict(self._entity, dotted(place), known, new))
        return new if self._overwrite else known

    def _merge_lists(self, known: list[Any], new: list[Any], place: Place) -> list[Any]:
        items = list(known)
        for item in new:
            if item in items:
                continue
            at = next((at for at, old in enumerate(items) if _is_same_item(old, item)), None)
            if at is None:
                items.append(item)
            elif isinstance(item, Mapping):
                rest = {
                    k: v for k, v in item.items() if k not in _IDENTIFYING or k not in items[at]
                }
                items[at] = self.merged(items[at], rest, (*place, at))
        return items


def _is_same_item(old: object, new: object) -> bool:
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        shared = [key for key in _IDENTIFYING if key in old and key in new]
        return bool(shared) and all(_is_same_item(old[key], new[key]) for key in shared)
    return fold(str(old)) == fold(str(new))


class InvalidEntityError(UsageError):
    """The values would not make a valid entity, so nothing was written."""

    def __init__(self, faults: Sequence[FieldError]) -> None:
        super().__init__(" ".join(map(str, faults)))
        self.faults = faults


class EntityConflictError(UsageError):
    """The values disagree with what is known, so nothing was written."""

    def __init__(self, conflicts: Sequence[FieldConflict]) -> None:
        super().__init__("; ".join(map(str, conflicts)) + ".")
        self.conflicts = conflicts


class EntityChange(NamedTuple):
    """An entity's values before and after an update."""

    old: dict[str, Any]
    new: dict[str, Any]
    conflicts: list[FieldConflict]


def validated(values: Mapping[str, Any]) -> Entity:
    """Return the entity for values under the keys of a file. Raises InvalidEntityError."""
    try:
        return MODELS[values["type"]].model_validate(dict(values))
    except ValidationError as error:
        raise InvalidEntityError(field_errors(error)) from None


def change_of(
    known: Entity, changes: Mapping[str, Any], *, overwrite: bool = False
) -> EntityChange:
    """Work out an update. Values are compared once parsed, so `April 2023` equals `2023-04`."""
    changes = {key_name(key): value for key, value in changes.items() if value is not None}
    proposed = validated({**known.as_data(), **changes, "id": known.id, "type": known.type})
    given = {key: value for key, value in _statements(proposed).items() if key in changes}
    if str(changes.get("end")).lower() in ONGOING:
        given["end"] = PRESENT
    old = _statements(known)
    return EntityChange(old, *merge(old, given, overwrite=overwrite))


def _statements(entity: Entity) -> dict[str, Any]:
    """Return an entity's values, with the defaults that a new value could conflict with."""
    switches = {"shareable", "share_contact"} & entity.model_fields_set
    values = entity.as_data() | {key_name(key): getattr(entity, key) for key in switches}
    return {"end": PRESENT} | values if isinstance(entity, Experience) else values
