"""The questions that one person's entities leave open, the largest gaps first."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import date

from mkdocs_knowledge.career.entities.kinds import PRESENT
from mkdocs_knowledge.career.gaps import STALE_DAYS, age, gaps, value_at
from mkdocs_knowledge.career.graph import Graph
from mkdocs_knowledge.career.interviews.prompts import CHANGING, LEVEL, PROMPTS, Prompt
from mkdocs_knowledge.career.interviews.topics import TOPICS
from mkdocs_knowledge.career.models import Entity, Experience, Organization, Person, Tandem

LIMIT = 10
LEVELS = "skill-levels."
_ANOTHER = "other "
_ANOTHER_WEIGHT = 1.5  # It comes before trifles, though it fills no gap that we know of.


@dataclass(frozen=True)
class Question:
    entity: str
    field: str
    prompt: Prompt
    about: str = ""
    weight: float = 0
    current: str | None = None
    """What is known already, if this asks whether that still holds."""

    @property
    def id(self) -> str:
        return f"{self.entity}:{self.field}"

    @property
    def text(self) -> str:
        return self.prompt.text.format(self.about)

    @property
    def is_repeatable(self) -> bool:
        """Whether an answer adds one item to a list, so that there may be another."""
        is_list = self.field not in ("name", "tandems") and self.prompt is not LEVEL
        return is_list and self.prompt.shape in ("record", "entity")

    def as_json(self) -> dict[str, object]:
        parts = [part.rstrip("?") for part in self.prompt.parts]
        shown = {"id": self.id, "text": self.text, "format": self.prompt.format}
        return {**shown, "parts": parts, "current": self.current}


class Questions:
    """`person` is an id, which need not exist yet."""

    def __init__(self, graph: Graph, person: str, today: date) -> None:
        self._graph, self._id, self._today = graph, person, today
        self._person = graph.find(person, Person)

    def open(self, skipped: Collection[str] = ()) -> list[Question]:
        """Of two equal gaps, the one in the later work comes first. What was skipped comes last."""
        found = (question for question, is_open in self._all() if is_open)
        weighed = (replace(q, weight=0) if q.id in skipped else q for q in found)
        return sorted(weighed, key=lambda question: (question.id in skipped, -question.weight))

    def by_id(self) -> dict[str, Question]:
        """Also those that have an answer, which a new one may contradict."""
        return {question.id: question for question, _ in self._all()}

    def _all(self) -> Iterator[tuple[Question, bool]]:
        if not self._person:
            for field, prompt in PROMPTS["person"].items():
                yield Question(self._id, field, prompt, weight=prompt.weight), True
            return
        yield from self._of_person(self._person)
        for entity in self._graph.belongings(self._person):
            missing, about = gaps(self._graph.records[entity.id], self._graph), self._called(entity)
            for field, prompt in PROMPTS[entity.type].items():
                question = Question(entity.id, field, prompt, about, prompt.weight)
                yield (question, True) if field in missing else self._known(question, entity)

    def _of_person(self, person: Person) -> Iterator[tuple[Question, bool]]:
        missing = gaps(self._graph.records[person.id], self._graph)
        for field, prompt in PROMPTS["person"].items():
            question = Question(person.id, field, prompt, weight=prompt.weight)
            if field == "tandems":
                yield question, not self._graph.related(person, Tandem)
            elif field in missing:
                yield question, True
            elif question.is_repeatable or prompt.shape == "skills":
                yield replace(question, about=_ANOTHER, weight=_ANOTHER_WEIGHT), True
            else:
                yield self._known(question, person)
        for skill in self._graph.skills_of(person):
            known = self._graph.proficiency(person, skill)
            weight = LEVEL.weight / 3 if known.level else LEVEL.weight
            question = Question(person.id, LEVELS + skill.id, LEVEL, skill.label, weight)
            yield question, not known.level or known.years is None

    def _known(self, question: Question, entity: Entity) -> tuple[Question, bool]:
        """It is open only if its answer may have changed since."""
        if question.field not in CHANGING.get(entity.type, ()):
            return question, False
        value = value_at(entity.as_data(), question.field)
        is_stale = (age(entity, self._today) or 0) > STALE_DAYS
        is_settled = question.field == "end" and value
        asking_again = replace(question, weight=question.weight / 2, current=value or PRESENT)
        return asking_again, is_stale and not is_settled

    def _called(self, entity: Entity) -> str:
        if isinstance(entity, Experience):
            employer = self._graph.find(entity.organization, Organization)
            return f"{entity.title} at {employer.name}" if employer else entity.title
        if isinstance(entity, Tandem):
            return " and ".join(partner.label for partner in self._graph.related(entity, Person))
        return entity.label


def on_topic(questions: list[Question], topic: str) -> list[Question]:
    """At most ten. Without a name there is no profile to put any answer in."""
    return [q for q in questions if q.prompt.topic == topic or q.field == "name"][:LIMIT]


def weights(questions: list[Question]) -> Counter[str]:
    """How much one interview on each topic could add."""
    unknown = [question for question in questions if question.about != _ANOTHER]
    own = {t: [q for q in on_topic(unknown, t) if q.prompt.topic == t] for t in TOPICS}
    return Counter({topic: round(sum(q.weight for q in found)) for topic, found in own.items()})
