"""What a complete entity says, and which of that one leaves out."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from mkdocs_knowledge.career.graph import Graph
from mkdocs_knowledge.career.models import Entity, Person, Skill, Tandem
from mkdocs_knowledge.career.records import Record
from mkdocs_knowledge.text.dates import read_date

STALE_DAYS = 365
ATTRIBUTES = {
    "person": (
        "name headline summary contact.email contact.phone contact.location contact.linkedin "
        "contact.website languages education publications experiences skills projects "
        "certifications"
    ).split(),
    "experience": (
        "title organization start location description achievements skills-used person"
    ).split(),
    "skill": "name category level years context".split(),
    "organization": "name industry website".split(),
    "project": "name description organization start skills-used persons".split(),
    "certification": "name issuer date person".split(),
    "tandem": (
        "partners shared-vision complementary-skills collaboration-model combined-narrative "
        "joint-competencies"
    ).split(),
}

_OF_A_PERSON: dict[str, Callable[[Graph, Person], object]] = {
    "experiences": Graph.experiences_of,
    "skills": Graph.skills_of,
    "projects": Graph.projects_of,
    "certifications": Graph.certifications_of,
}


def gaps(record: Record, graph: Graph) -> list[str]:
    """A relation counts in either direction, and only if its target exists."""
    return [name for name in ATTRIBUTES.get(record.type, ()) if not _has(record, name, graph)]


def age(entity: Entity | None, today: date) -> int | None:
    """In days since it was last changed, if it says when that was."""
    if not (changed := entity and (entity.modified or entity.created)):
        return None
    return max(0, (today - read_date(changed).moment.date()).days)


def value_at(values: Mapping[str, Any], dotted: str) -> Any:
    found: Any = values
    for key in dotted.split("."):
        found = found.get(key) if isinstance(found, dict) else None
    return found


def _has(record: Record, name: str, graph: Graph) -> bool:
    entity = record.entity
    if isinstance(entity, Person) and name in _OF_A_PERSON:
        return bool(_OF_A_PERSON[name](graph, entity))
    if entity and name in ("person", "persons"):
        return bool(graph.owners_of(entity))
    if isinstance(entity, Skill) and name in ("level", "years") and graph.holders_of(entity):
        people = (graph.get(holder, Person) for holder in graph.holders_of(entity))
        return all(getattr(graph.proficiency(p, entity), name) is not None for p in people)
    if isinstance(entity, Tandem) and name == "partners":
        return all(graph.find(partner, Person) for partner in entity.partners)
    if entity and name in ("organization", "skills-used"):
        named = getattr(entity, name.replace("-", "_")) or ()
        return any(id_ in graph.entities for id_ in ([named] if isinstance(named, str) else named))
    return bool(value_at(record.source.values, name))
