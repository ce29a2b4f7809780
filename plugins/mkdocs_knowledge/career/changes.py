"""What an update would do to an entity, worked out without touching its file."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import ValidationError

from mkdocs_knowledge.career.entities.kinds import ONGOING, PRESENT, key_name
from mkdocs_knowledge.career.faults import Fault, faults_in
from mkdocs_knowledge.career.merging import Conflict, merge
from mkdocs_knowledge.career.models import MODELS, Entity, Experience
from mkdocs_knowledge.problems import UsageError


class InvalidError(UsageError):
    """The values would not make a valid entity, so nothing was written."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(" ".join(map(str, faults)))
        self.faults = faults


class ConflictError(UsageError):
    """The values disagree with what is known, so nothing was written."""

    def __init__(self, conflicts: Sequence[Conflict]) -> None:
        super().__init__("; ".join(map(str, conflicts)) + ".")
        self.conflicts = conflicts


class Change(NamedTuple):
    old: dict[str, Any]
    new: dict[str, Any]
    conflicts: list[Conflict]


def validated(values: Mapping[str, Any]) -> Entity:
    """The entity that values under the keys of a file make. Raises InvalidError."""
    try:
        return MODELS[values["type"]].model_validate(dict(values))
    except ValidationError as error:
        raise InvalidError(faults_in(error)) from None


def change_of(known: Entity, changes: Mapping[str, Any], *, overwrite: bool = False) -> Change:
    """Values are compared as they would be read, so `April 2023` is `2023-04`."""
    changes = {key_name(key): value for key, value in changes.items() if value is not None}
    proposed = validated({**known.as_data(), **changes, "id": known.id, "type": known.type})
    said = {key: value for key, value in _statements(proposed).items() if key in changes}
    if str(changes.get("end")).lower() in ONGOING:
        said["end"] = PRESENT
    old = _statements(known)
    return Change(old, *merge(old, said, overwrite=overwrite))


def _statements(entity: Entity) -> dict[str, Any]:
    """Its values, and those defaults that say something."""
    switches = {"shareable", "share_contact"} & entity.model_fields_set
    values = entity.as_data() | {key_name(key): getattr(entity, key) for key in switches}
    return {"end": PRESENT} | values if isinstance(entity, Experience) else values
