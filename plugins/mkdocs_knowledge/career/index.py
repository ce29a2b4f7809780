"""`graph-index.yaml`: every entity and relation in one file, for people and tools to read."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from mkdocs_knowledge.career.entities.kinds import KB
from mkdocs_knowledge.career.graph import CareerGraph, references
from mkdocs_knowledge.career.models import Entity, Organization, Person, Tandem
from mkdocs_knowledge.storage.formats import check_format
from mkdocs_knowledge.yamlio.dumping import inline

INDEX = f"{KB}/graph-index.yaml"
VERSION = 1

RelationType = Literal[
    "has_experience",
    "worked_at",
    "has_skill",
    "worked_on",
    "holds_certification",
    "partners_with",
    "member_of",
    "at_organization",
    "uses_skill",
    "includes_project",
    "part_of",
]
_STATED: dict[tuple[str, str], RelationType] = {
    ("experience", "organization"): "at_organization",
    ("experience", "skill"): "uses_skill",
    ("experience", "project"): "includes_project",
    ("project", "organization"): "at_organization",
    ("project", "skill"): "uses_skill",
    ("certification", "skill"): "uses_skill",
    ("organization", "organization"): "part_of",
}
_VERSION = re.compile(r"^version: *(\d{1,9})", re.MULTILINE)


class Relationship(NamedTuple):
    """One edge of the index."""

    source: str
    target: str
    type: RelationType
    context: str = ""
    """The experience or the tandem that it follows from."""


def relationships(graph: CareerGraph) -> list[Relationship]:
    found = {r for entity in graph.entities.values() for r in _stated(graph, entity)}
    return sorted(found.union(*(_of_person(graph, person) for person in graph.all(Person))))


def index_text(graph: CareerGraph) -> str:
    spelt = {id_: inline(id_) for id_ in graph.entities}
    entities = "".join(
        f"\n  - id: {spelt[e.id]}\n    type: {e.type}\n    name: {inline(e.label)}"
        for e in graph.entities.values()
    )
    relations = "".join(
        f"\n  - from: {spelt[r.source]}\n    to: {spelt[r.target]}\n    type: {r.type}"
        + (r.context and f"\n    context: {spelt[r.context]}")
        for r in relationships(graph)
    )
    return (
        "# Written by `knowledge career index`. Edit the entities, not this file.\n"
        f"version: {VERSION}\n\n"
        f"entities:{entities or ' []'}\n\n"
        f"relationships:{relations or ' []'}\n"
    )


def refuse_newer(stored: str, path: str) -> None:
    """Raise an error if the stored index has a newer format."""
    if version := _VERSION.search(stored):
        check_format(path, int(version[1]), VERSION)


def _stated(graph: CareerGraph, entity: Entity) -> Iterator[Relationship]:
    for reference in references(entity):
        target = graph.entities.get(reference.target)
        relation = _STATED.get((entity.type, reference.type))
        if relation and target and target.type == reference.type:
            yield Relationship(entity.id, target.id, relation)


def _of_person(graph: CareerGraph, person: Person) -> Iterator[Relationship]:
    for job in graph.experiences_of(person):
        yield Relationship(person.id, job.id, "has_experience")
        if graph.find(job.organization, Organization):
            yield Relationship(person.id, job.organization, "worked_at", job.id)
    yield from (Relationship(person.id, s.id, "has_skill") for s in graph.skills_of(person))
    yield from (Relationship(person.id, p.id, "worked_on") for p in graph.projects_of(person))
    for certification in graph.certifications_of(person):
        yield Relationship(person.id, certification.id, "holds_certification")
    for tandem in graph.related(person, Tandem):
        yield Relationship(person.id, tandem.id, "member_of")
        others = (other for other in graph.related(tandem, Person) if other is not person)
        yield from (Relationship(person.id, o.id, "partners_with", tandem.id) for o in others)
