"""The graph of a vault's entities: look-up, references and ownership."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

from mkdocs_knowledge.career.entities.kinds import KINDS
from mkdocs_knowledge.career.models import (
    MODELS,
    Certification,
    Entity,
    Experience,
    Organization,
    Person,
    Proficiency,
    ProjectEntity,
    Skill,
    Tandem,
    Work,
    id_for,
)
from mkdocs_knowledge.career.records import EntityRecord, close_matches, entity_path
from mkdocs_knowledge.paths import ROOT, VaultPath, fold, join, name_of
from mkdocs_knowledge.problems import Problem, ProblemKind, UsageError
from mkdocs_knowledge.text.filenames import numbered

_Type = TypeVar("_Type", bound=Entity)

_TYPE_NAMES: dict[type, str] = {model: name for name, model in MODELS.items()}


class EntityReference(NamedTuple):
    """One id that an entity names under a key."""

    key: str
    position: int
    target: str
    type: str


def references(entity: Entity) -> Iterator[EntityReference]:
    for key, wanted in KINDS[entity.type].references.items():
        value = getattr(entity, key.replace("-", "_")) or ()
        for position, target in enumerate([value] if isinstance(value, str) else value):
            yield EntityReference(key, position, target, wanted)


class CareerGraph:
    """Entities and their relations. Lists skip broken references, which `problems` reports."""

    def __init__(self, records: Iterable[EntityRecord], folder: VaultPath = ROOT) -> None:
        """`folder` is the one that holds `kb/`."""
        self.folder = folder
        self.files = sorted(records, key=lambda record: record.path)
        self.records: dict[str, EntityRecord] = {}
        """By id. Of two with one id, that which is named after it."""
        for record in sorted(self.files, key=lambda r: not name_of(r.path).startswith(f"{r.id}.y")):
            self.records.setdefault(record.id, record)
        self.entities = {id_: r.entity for id_, r in sorted(self.records.items()) if r.entity}

    def all(self, model: type[_Type]) -> list[_Type]:
        return [entity for entity in self.entities.values() if type(entity) is model]

    def find(self, entity_id: str | None, model: type[_Type]) -> _Type | None:
        entity = self.entities.get(entity_id or "")
        return entity if type(entity) is model else None

    def get(self, typed: str, *models: type[_Type]) -> _Type:
        """Return the entity with this id or name. Raises UsageError if there is none."""
        found: list[_Type | None] = [self.find(typed, m) or self.named(typed, m) for m in models]
        if entity := next(filter(None, found), None):
            return entity
        raise UsageError(self._why_absent(typed, [_TYPE_NAMES[model] for model in models]))

    def named(self, name: str, model: type[_Type]) -> _Type | None:
        """Return the only entity of a type with this name, or else with this id or alias."""
        found = (self._by_name.get((model, fold(name), rank)) for rank in range(3))
        best = next(filter(None, found), set())
        return self.find(min(best), model) if len(best) == 1 else None

    def free_id(self, name: str, taken: Iterable[str] = ()) -> str:
        """Return an id for a new entity that neither a file nor `taken` has."""
        used, base = {*self.records, *taken}, id_for(name) or "entity"
        return next(id_ for id_ in numbered(base, "") if id_ not in used)

    def related(self, entity: Entity, model: type[_Type]) -> list[_Type]:
        """Return the entities that this one names, in its order, and then those that name it."""
        named = (r.target for r in references(entity) if r.type == _TYPE_NAMES[model])
        ids = dict.fromkeys([*named, *self._referrers.get((entity.id, entity.type), ())])
        return [found for id_ in ids if (found := self.find(id_, model))]

    def experiences_of(self, person: Person) -> list[Experience]:
        """Return a person's experiences, current ones first and then the latest."""
        return sorted(self.related(person, Experience), key=_recency, reverse=True)

    def projects_of(self, person: Person) -> list[ProjectEntity]:
        """Return a person's projects, and those of their experiences that name no people."""
        at_work = (
            p for job in self.experiences_of(person) for p in self.related(job, ProjectEntity)
        )
        found = [*self.related(person, ProjectEntity), *(p for p in at_work if not p.persons)]
        return sorted({p.id: p for p in found}.values(), key=_recency, reverse=True)

    def certifications_of(self, person: Person) -> list[Certification]:
        return sorted(self.related(person, Certification), key=lambda c: c.date or "", reverse=True)

    def skills_of(self, person: Person) -> list[Skill]:
        """Return the skills that a person lists, and those used in work that is theirs alone."""
        return [s for id_ in self._skills.get(person.id, ()) if (s := self.find(id_, Skill))]

    def partners_of(self, tandem: Tandem) -> list[Person]:
        """Return a tandem's two people. Raises UsageError if one is missing."""
        return [self.get(partner, Person) for partner in tandem.partners]

    def entities_of(self, person: Person) -> list[Entity]:
        """Return all entities that a person's CV could draw on."""
        jobs = self.experiences_of(person)
        employers = (
            self.find(id_, Organization) for id_ in dict.fromkeys(j.organization for j in jobs)
        )
        return [
            *jobs,
            *filter(None, employers),
            *self.skills_of(person),
            *self.projects_of(person),
            *self.certifications_of(person),
            *self.related(person, Tandem),
        ]

    def owners_of(self, entity: Entity) -> list[str]:
        """Return the ids of the people whose experience, project or certification this is."""
        return self._owners.get(entity.id, [])

    def holders_of(self, skill: Skill) -> list[str]:
        return self._holders.get(skill.id, [])

    def proficiency(self, person: Person, skill: Skill) -> Proficiency:
        """Return a person's level and years.

        The skill's own values count only for a sole holder.
        """
        own = person.skill_levels.get(skill.id, Proficiency())
        if self.holders_of(skill) != [person.id] or self._may_hide_holders:
            return own
        years = skill.years if own.years is None else own.years
        return Proficiency(level=own.level or skill.level, years=years)

    def broken_references(self, entity: Entity) -> list[Problem]:
        record = self.records[entity.id]
        return [
            self._broken(record, reference)
            for reference in references(entity)
            if not self.find(reference.target, MODELS[reference.type])
        ]

    @cached_property
    def problems(self) -> list[Problem]:
        found = [problem for record in self.files for problem in record.problems]
        found += [self._duplicate(r) for r in self.files if self.records[r.id] is not r]
        found += [p for entity in self.entities.values() for p in self.broken_references(entity)]
        return sorted(found, key=lambda problem: (problem.path, problem.line))

    @cached_property
    def _referrers(self) -> dict[tuple[str, str], list[str]]:
        referrers = defaultdict(list)
        for entity in self.entities.values():
            for reference in references(entity):
                referrers[reference.target, reference.type].append(entity.id)
        return referrers

    @cached_property
    def _by_name(self) -> dict[tuple[type, str, int], set[str]]:
        names: dict[tuple[type, str, int], set[str]] = defaultdict(set)
        for entity in self.entities.values():
            for rank, name in enumerate((entity.label, entity.id, *entity.aliases)):
                names[type(entity), fold(name), min(rank, 2)].add(entity.id)
        return names

    @cached_property
    def _owners(self) -> dict[str, list[str]]:
        lists = (self.experiences_of, self.projects_of, self.certifications_of)
        people = self.all(Person)
        return _inverted({p.id: [item.id for of in lists for item in of(p)] for p in people})

    @cached_property
    def _skills(self) -> dict[str, list[str]]:
        return {person.id: list(dict.fromkeys(self._held(person))) for person in self.all(Person)}

    def _held(self, person: Person) -> Iterator[str]:
        yield from (*person.skills, *person.skill_levels)
        work: list[Work] = [*self.experiences_of(person), *self.projects_of(person)]
        for item in work:
            if len(self.owners_of(item)) == 1:
                yield from item.skills_used
        for certification in self.certifications_of(person):
            yield from certification.skills

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        return _inverted(self._skills)

    @cached_property
    def _may_hide_holders(self) -> bool:
        """Whether a file that cannot be used might give a skill to a second person."""
        people = sum(record.type == "person" for record in self.files)
        return people > 1 and not all(record.entity for record in self.files)

    def _duplicate(self, record: EntityRecord) -> Problem:
        cause = f"the id `{record.id}` is also that of {self.records[record.id].path}"
        return Problem(record.path, record.source.line(("id",)), cause, "Give each its own")

    def _broken(self, record: EntityRecord, reference: EntityReference) -> Problem:
        key, position, target, wanted = reference
        line = record.source.line((key, target if key == "skill-levels" else position))
        if not (other := self.records.get(target)):
            fault = "does not exist"
            remedy = f"Correct it, or create {join(self.folder, entity_path(wanted, target))}"
        elif other.entity:
            fault, remedy = f"is of type {other.entity.type}", f"Name one of type {wanted}"
        else:
            fault, remedy = "has mistakes", f"Correct {other.path}"
        cause = f"`{key}` names `{target}`, which {fault}"
        return Problem(record.path, line, cause, remedy, ProblemKind.LINK)

    def _why_absent(self, typed: str, types: list[str]) -> str:
        wanted, record = " or ".join(types), self.records.get(typed)
        if record and record.entity:
            return f"`{typed}` is of type {record.entity.type}, not {wanted}."
        if record:
            return "\n".join([f"`{typed}` cannot be used:", *map(str, record.problems)])
        known = [id_ for id_, entity in self.entities.items() if entity.type in types]
        expected = join(self.folder, entity_path(types[0], id_for(typed) or "ID"))
        near = close_matches(id_for(typed), known) or known[:5]
        hint = f" Known: {', '.join(near)}." if near else ""
        return f"There is no {wanted} `{typed}`: expected {expected}.{hint}"


def _recency(work: Work) -> tuple[str, str]:
    return work.end or ("9999" if work.start else ""), work.start or ""


def _inverted(lists: dict[str, list[str]]) -> dict[str, list[str]]:
    inverted = defaultdict(list)
    for key, items in lists.items():
        for item in items:
            inverted[item].append(key)
    return inverted
