"""Turns an answer into new entities and changes to existing ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from mkdocs_knowledge.career.changes import FieldConflict, InvalidEntityError, merge, validated
from mkdocs_knowledge.career.entities.kinds import KINDS
from mkdocs_knowledge.career.graph import CareerGraph
from mkdocs_knowledge.career.interviews.questions import LEVEL, LEVELS, InterviewQuestion
from mkdocs_knowledge.career.models import (
    Entity,
    Experience,
    Organization,
    Person,
    Skill,
    Tandem,
    id_for,
    overlap,
)
from mkdocs_knowledge.career.records import FieldError
from mkdocs_knowledge.paths import fold

Answer: TypeAlias = str | list[str] | dict[str, str]
"""As it is typed, or with its parts or items already apart."""

_MAX_ANSWER_LENGTH = 20_000


@dataclass
class AnswerChanges:
    """What saving an answer would create and change."""

    created: list[Entity] = field(default_factory=list)
    changed: dict[str, dict[str, Any]] = field(default_factory=dict)
    conflicts: list[FieldConflict] = field(default_factory=list)
    """Conflicts that merging `changed` would not find."""


def propose(question: InterviewQuestion, answer: Answer, graph: CareerGraph) -> AnswerChanges:
    """Return an answer's changes. Raises InvalidEntityError, which says what to type instead."""
    typed = str(answer)
    if len(typed) > _MAX_ANSWER_LENGTH or typed.encode(errors="replace").decode() != typed:
        raise _invalid(
            f"the answer is not text of up to {_MAX_ANSWER_LENGTH:,} characters", question
        )
    parser = _AnswerParser(question, graph)
    getattr(parser, question.prompt.shape)(answer)
    return parser.proposal


class _AnswerParser:
    """Parses an answer, with one method for each shape of answer."""

    def __init__(self, question: InterviewQuestion, graph: CareerGraph) -> None:
        self._question, self._graph = question, graph
        self.proposal = AnswerChanges()

    def text(self, answer: Answer) -> None:
        if not isinstance(answer, str):
            raise _invalid("the answer is not text", self._question)
        is_name = self._question.field == "organization"
        self._set(self._named(answer.strip(), Organization) if is_name else answer)

    def items(self, answer: Answer) -> None:
        self._set(self._list(answer, "|"))

    def skills(self, answer: Answer) -> None:
        self._set([self._named(name, Skill) for name in self._list(answer, ",")])

    def record(self, answer: Answer) -> None:
        question, values = self._question, self._parts(answer)
        if question.field == "name":
            self._name(values)
        elif question.prompt is LEVEL:
            self._level(values)
        else:
            self._set([values])

    def entity(self, answer: Answer) -> None:
        person, values = self._graph.get(self._question.entity, Person), self._parts(answer)
        if self._question.field == "tandems":
            self._tandem(person, values)
            return
        type_name = KINDS["person"].references[self._question.field]
        name = values.get("name") or f"{values['organization']} {values['title']}"
        if "organization" in values:
            values["organization"] = self._named(values["organization"], Organization)
        entity = validated({"id": self._new_id(name), "type": type_name, **values})
        if known := self._same(entity, person):
            rest = {key: value for key, value in values.items() if key not in ("name", "title")}
            self.proposal.changed[known.id] = rest
        else:
            self.proposal.created.append(entity)
            self._set([entity.id])

    def _name(self, values: dict[str, str]) -> None:
        """Set the person's name. It is split into first and last only if it has two words."""
        whole = " ".join(values.values())
        first, *others = whole.split()
        if "last" not in values:
            values = {"first": first, "last": others[0]} if len(others) == 1 else {}
        name, entity_id = values | {"display": whole}, self._question.entity
        if not (person := self._graph.find(entity_id, Person)):
            self.proposal.created.append(
                validated({"id": entity_id, "type": "person", "name": name})
            )
        elif person.label != whole:
            self.proposal.conflicts.append(FieldConflict(entity_id, "name", person.label, whole))
            self._set(name)

    def _level(self, values: dict[str, str]) -> None:
        """Set a skill's level in the profile, where it cannot be taken for another person's."""
        person = self._graph.get(self._question.entity, Person)
        skill = self._graph.get(self._question.field.removeprefix(LEVELS), Skill)
        self._set(values)
        proposed = validated(person.as_data() | self.proposal.changed[person.id])
        assert isinstance(proposed, Person)
        levels = self._graph.proficiency(person, skill), proposed.skill_levels[skill.id]
        old, new = ({"id": person.id, "skill-levels": {skill.id: p.as_data()}} for p in levels)
        self.proposal.conflicts += merge(old, new)[1]

    def _tandem(self, person: Person, values: dict[str, str]) -> None:
        if not (partner := self._graph.named(name := values.pop("partner"), Person)):
            raise _invalid(f"`{name}` has no profile yet", self._question)
        tandems = self._graph.related(person, Tandem)
        if known := next((t for t in tandems if {*t.partners} == {person.id, partner.id}), None):
            self.proposal.changed[known.id] = values
            return
        header = {"id": self._new_id(f"{person.id} {partner.id}"), "type": "tandem"}
        partners = {"partners": [person.id, partner.id]}
        self.proposal.created.append(validated({**header, **partners, **values}))

    def _same(self, new: Entity, person: Person) -> Entity | None:
        """Return the entity that a new one repeats. A position held again after a break is new."""
        own: Sequence[Entity] = [*self._graph.related(person, type(new))]
        own = [*own, *self._graph.projects_of(person)] if new.type == "project" else own
        for known in (known for known in own if fold(known.label) == fold(new.label)):
            if not isinstance(known, Experience) or not isinstance(new, Experience):
                return known
            if overlap(known, new) and known.organization == new.organization:
                return known
        return None

    def _set(self, value: object) -> None:
        first, *inner = self._question.field.split(".")
        self.proposal.changed[self._question.entity] = {
            first: {inner[0]: value} if inner else value
        }

    def _named(self, name: str, model: type[Skill] | type[Organization]) -> str:
        """Return the id of the skill or organization with this name, creating it if need be."""
        fresh = (
            e for e in self.proposal.created if type(e) is model and fold(e.label) == fold(name)
        )
        if not (found := self._graph.named(name, model) or next(fresh, None)):
            if (record := self._graph.records.get(id_for(name))) and not record.entity:
                raise InvalidEntityError(
                    [FieldError((), f"{record.path} has mistakes", "Correct them first")]
                )
            self.proposal.created.append(found := model(id=self._new_id(name), name=name))
        return found.id

    def _new_id(self, name: str) -> str:
        return self._graph.free_id(name, (entity.id for entity in self.proposal.created))

    def _list(self, answer: Answer, separator: str) -> list[str]:
        typed = (
            answer.replace("|", separator).split(separator) if isinstance(answer, str) else answer
        )
        if isinstance(typed, dict) or not (items := list(filter(None, map(str.strip, typed)))):
            raise _invalid("the answer lists nothing", self._question)
        return items

    def _parts(self, answer: Answer) -> dict[str, str]:
        parts = self._question.prompt.parts
        keys = [part.rstrip("?") for part in parts]
        typed = answer.split("|") if isinstance(answer, str) else answer
        if len(typed) > len(keys) or (isinstance(typed, dict) and typed.keys() - keys):
            raise _invalid("the answer has parts that were not asked for", self._question)
        given = typed if isinstance(typed, dict) else dict(zip(keys, typed, strict=False))
        values = {key: given[key].strip() for key in keys if given.get(key, "").strip()}
        if lacking := [part for part in parts if part[-1] != "?" and part not in values]:
            raise _invalid(f"the answer lacks its {', '.join(lacking)}", self._question)
        return values


def _invalid(cause: str, question: InterviewQuestion) -> InvalidEntityError:
    return InvalidEntityError([FieldError((), cause, f"The format is: {question.prompt.format}")])
