"""One file to one entity, with what is wrong with it."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import ValidationError

from mkdocs_knowledge.career.entities.kinds import KB, KINDS, entity_type
from mkdocs_knowledge.career.entities.source import EntitySource, read_source
from mkdocs_knowledge.career.faults import Fault, faults_in, unknown_keys
from mkdocs_knowledge.career.models import MODELS, Entity
from mkdocs_knowledge.paths import VaultPath, name_of
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.text.encoding import decode


@dataclass(frozen=True, slots=True)
class Record:
    path: VaultPath
    source: EntitySource
    entity: Entity | None
    """None if the file has a mistake that keeps it from being used."""
    problems: tuple[Problem, ...]

    @property
    def type(self) -> str:
        """By its folder. Empty if it lies in none for entities."""
        return self.entity.type if self.entity else entity_type(self.path) or ""

    @property
    def id(self) -> str:
        """The one that it gives, or else its file's name."""
        typed = self.source.values.get("id")
        return typed if isinstance(typed, str) else name_of(self.path).rpartition(".")[0]


def place_of(type_name: str, entity_id: str) -> str:
    """Where an entity belongs, from the root of its vault or context."""
    return f"{KB}/{KINDS[type_name].folder}/{entity_id}.yaml"


def read_record(path: VaultPath, data: bytes) -> Record:
    return read_text(path, decode(data))


def read_text(path: VaultPath, text: str) -> Record:
    source = read_source(text, path)
    if source.problem:
        return Record(path, source, None, (source.problem,))
    entity, faults = _entity(source, path)
    problems = (Problem(path, source.line(f.place), f.cause, f.remedy) for f in faults)
    return Record(path, source, entity, tuple(problems))


def _entity(source: EntitySource, path: VaultPath) -> tuple[Entity | None, list[Fault]]:
    by_place = entity_type(path) or ""
    declared = str(source.values.get("type", "")).lower()
    if not by_place or (declared != by_place and declared in KINDS):
        folder = f"{KB}/{KINDS[declared].folder}/" if declared in KINDS else "its type's folder"
        return None, [Fault(("type",), "the entity does not belong here", f"Move it to {folder}")]
    faults = []
    if declared != by_place:
        cause = f"`type` ({declared[:40]}) is not known" if declared else "`type` is missing"
        faults.append(Fault(("type",), cause, f"Write `type: {by_place}`"))
    try:
        entity = MODELS[by_place].model_validate(source.values | {"type": by_place})
    except ValidationError as error:
        return None, faults + faults_in(error)
    return None if faults else entity, [*faults, *_misnamed(entity, path), *unknown_keys(entity)]


def _misnamed(entity: Entity, path: VaultPath) -> Iterator[Fault]:
    if name_of(path) not in (f"{entity.id}.yaml", f"{entity.id}.yml"):
        cause = f"the file's name differs from its id, `{entity.id}`"
        yield Fault(("id",), cause, f"Name it {entity.id}.yaml")
