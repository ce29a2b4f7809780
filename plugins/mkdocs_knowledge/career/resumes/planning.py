"""Turns a CV's drafts into proposals: the entities to create, and the values to add."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mkdocs_knowledge.career.changes import FieldConflict, InvalidEntityError, change_of, validated
from mkdocs_knowledge.career.entities.kinds import key_name
from mkdocs_knowledge.career.models import Entity, Person, Skill, id_for
from mkdocs_knowledge.career.resumes.drafts import EntityDraft, Resume, Values, filled
from mkdocs_knowledge.career.resumes.matching import EntityMatcher, as_in_profile, new_values
from mkdocs_knowledge.paths import fold
from mkdocs_knowledge.text.filenames import numbered

LINKS = {"skills-used": "skill", "skills": "skill", "projects": "project"}
"""The keys that list other entities, and their type."""

# The list of the profile that each type of draft goes into.
_LISTS = {
    "skill": "skills",
    "project": "projects",
    "experience": "experiences",
    "certification": "certifications",
    "education": "education",
    "language": "languages",
    "publication": "publications",
}
_IN_PROFILE = ("education", "language", "publication")


class ImportStep(NamedTuple):
    """Values to write to one entity."""

    type: str
    id: str
    values: Values


@dataclass
class Interpretation:
    """One way to understand a draft, with what saving it would do."""

    values: Values
    """The values as the CV gives them."""
    steps: list[ImportStep] = field(default_factory=list)
    conflicts: list[FieldConflict] = field(default_factory=list)
    id: str = ""
    status: str = "new"
    """`new`, `known`, `adds` or `conflict`."""


@dataclass
class ImportProposal:
    """A draft with its interpretations, for a person to confirm."""

    key: str
    type: str
    readings: list[Interpretation]
    saved: bool = False

    @property
    def status(self) -> str:
        return "ambiguous" if len(self.readings) > 1 else self.readings[0].status

    def as_json(self) -> Values:
        readings = [
            {
                "id": each.id,
                "values": each.values,
                "conflicts": [
                    {"entity": c.entity, "field": c.field, "saved": c.existing, "cv": c.proposed}
                    for c in each.conflicts
                ],
            }
            for each in self.readings
        ]
        described = {"key": self.key, "type": self.type, "status": self.status}
        return described | {"saved": self.saved, "readings": readings}


def proposal_lines(proposal: ImportProposal) -> Iterator[str]:
    """Yield a proposal as text."""
    yield f"{proposal.key} ({proposal.status})"
    for number, reading in enumerate(proposal.readings, 1):
        if len(proposal.readings) > 1:
            yield f"  Reading {number}"
        yield from (f"    {key}: {_shown(value)}" for key, value in reading.values.items())
        yield from (f"  {line}" for each in reading.conflicts for line in conflict_lines(each))


def conflict_lines(conflict: FieldConflict) -> list[str]:
    return [
        f"Conflict in {conflict.field} of {conflict.entity}",
        f"  saved: {_shown(conflict.existing)}",
        f"  cv:    {_shown(conflict.proposed)}",
    ]


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return value.get("display") or ", ".join(map(_shown, value.values()))
    return "; ".join(map(_shown, value)) if isinstance(value, list) else str(value)


class Planner:
    """Works out what saving each draft would do to the graph."""

    def __init__(self, known: EntityMatcher, person: Person) -> None:
        """`person` need not be in the graph yet."""
        self._known, self._graph, self._person = known, known.graph, person
        self._saved = self._graph.find(person.id, Person)
        self._ids: dict[tuple[str, ...], str] = {}

    def proposals(self, resume: Resume) -> list[ImportProposal]:
        """Return a proposal for each valid draft. Invalid ones are added to `resume.unread`."""
        found: dict[str, ImportProposal] = {}
        for draft in _in_order(resume.drafts):
            if readings := self._valid_readings(draft, resume.unread):
                settled = [each for each in readings if each.status == "known"]
                key = _free_key(draft, found)
                found[key] = ImportProposal(key, draft.type, settled[:1] or readings)
        return list(found.values())

    def _valid_readings(self, draft: EntityDraft, unread: list[str]) -> list[Interpretation]:
        """Return a draft's valid interpretations. The person loses only the faulty keys."""
        readings = []
        for values in draft.readings:
            try:
                readings.append(self._reading(draft.type, values))
            except InvalidEntityError as error:
                unread.append(f"{draft.type} {_label(values)}: {error}")
                if draft.type == "person":
                    faulty = {fault.place[0] for fault in error.faults}
                    sound = {key: values[key] for key in values if key_name(key) not in faulty}
                    readings.append(self._reading(draft.type, sound))
        return readings

    def _reading(self, kind: str, values: Values) -> Interpretation:
        reading = Interpretation(values, id=self._person.id)
        if kind == "person":
            own = {key: value for key, value in values.items() if key not in ("id", "name")}
            reading.steps.append(ImportStep(kind, reading.id, new_values(self._person, own)))
        elif kind in _IN_PROFILE:
            reading.steps.append(self._listing(kind, as_in_profile(kind, values, self._person)))
        else:
            self._plan_entity(kind, reading)
        changes = [self._check(step, reading) for step in reading.steps]
        is_new = reading.id not in self._graph.entities or (kind in _IN_PROFILE and any(changes))
        if reading.conflicts:
            reading.status = "conflict"
        elif not is_new:
            reading.status = "adds" if any(changes) else "known"
        return reading

    def _plan_entity(self, kind: str, reading: Interpretation) -> None:
        values = dict(reading.values)
        own = filled({key: values.pop(key, None) for key in ("level", "years")})
        reading.id = self._entity(kind, values, reading.steps)
        if not self._is_held(kind, reading.id):
            reading.steps.append(self._listing(kind, reading.id))
        if kind == "skill" and (levels := self._new_levels(reading, own)):
            reading.steps.append(
                ImportStep("person", self._person.id, {"skill-levels": {reading.id: levels}})
            )

    def _entity(self, kind: str, given: Values, steps: list[ImportStep]) -> str:
        values = {key: value for key, value in given.items() if key != "id"}
        for key in ("organization", "parent"):
            if isinstance(values.get(key), dict):
                values[key] = self._entity("organization", values[key], steps)
        for key in LINKS.keys() & values.keys():
            values[key] = list(filter(None, (self._id_of(LINKS[key], n) for n in values[key])))
        entity = validated(values | {"id": "new", "type": kind})
        if found := self._known.entity(kind, values | entity.as_data(), self._saved):
            entity_id, values = found.id, new_values(found, values)
        else:
            entity_id = self._new_id(kind, entity, given.get("id"))
            values |= self._ownership(kind)
        self._ids.setdefault((kind, fold(entity.label)), entity_id)
        steps.append(ImportStep(kind, entity_id, values))
        return entity_id

    def _ownership(self, kind: str) -> Values:
        if kind == "project":
            return {"persons": [self._person.id]}
        return {} if kind in ("skill", "organization") else {"person": self._person.id}

    def _id_of(self, kind: str, name: str) -> str | None:
        return self._ids.get((kind, fold(name.strip())))

    def _new_id(self, kind: str, entity: Entity, wish: object) -> str:
        """Return an id for a new entity. An organization that several entries name gets one."""
        if kind == "organization" and (made := self._id_of(kind, entity.label)):
            return made
        employer = getattr(entity, "organization", "") if kind == "experience" else ""
        words = str(wish or f"{employer} {entity.label}").strip()
        entity_id = self._graph.free_id(words, [self._person.id, *self._ids.values()])
        self._ids["id", entity_id] = entity_id
        return entity_id

    def _listing(self, kind: str, item: object) -> ImportStep:
        return ImportStep("person", self._person.id, {_LISTS[kind]: [item]})

    def _is_held(self, kind: str, entity_id: str) -> bool:
        if kind != "skill":
            return entity_id in self._graph.entities
        skill = self._graph.find(entity_id, Skill)
        return bool(skill and self._person.id in self._graph.holders_of(skill))

    def _new_levels(self, reading: Interpretation, given: Values) -> Values:
        """Return a skill's new level and years, and record a conflict for any that differ."""
        skill = self._graph.find(reading.id, Skill)
        had = self._graph.proficiency(self._person, skill).as_data() if skill else {}
        for key in sorted(given.keys() & had.keys()):
            if given[key] != had[key]:
                place = f"skill-levels.{reading.id}.{key}"
                reading.conflicts.append(
                    FieldConflict(self._person.id, place, had[key], given[key])
                )
        return {key: value for key, value in given.items() if key not in had}

    def _check(self, step: ImportStep, reading: Interpretation) -> bool:
        """Whether a step changes anything. Raises InvalidError."""
        known = self._graph.entities.get(step.id) or (step.type == "person" and self._person)
        if not known:
            return True
        old, new, conflicts = change_of(known, step.values)
        reading.conflicts += conflicts
        return old != new


def _label(values: Values) -> str:
    keys = ("title", "name", "language", "degree", "institution")
    label = next((values[key] for key in keys if key in values), "")
    return " ".join(map(str, label.values())) if isinstance(label, dict) else str(label)


def _in_order(drafts: list[EntityDraft]) -> Iterator[EntityDraft]:
    """Yield the drafts with link targets first, and repeated skills merged."""
    skills: dict[str, Values] = {}
    for values in (draft.readings[0] for draft in drafts if draft.type == "skill"):
        name = fold(_label(values))
        skills[name] = values | skills.get(name, {})
    merged = [EntityDraft("skill", [values]) for values in skills.values()]
    for kind in ("person", *_LISTS):
        yield from merged if kind == "skill" else (d for d in drafts if d.type == kind)


def _free_key(draft: EntityDraft, taken: dict[str, ImportProposal]) -> str:
    if draft.type == "person":
        return "person"
    wish = f"{draft.type}:{id_for(_label(draft.readings[0])) or 1}"
    return next(key for key in numbered(wish, "") if key not in taken)
