"""Every question that an interview can ask, and which of them are open for a person."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, NamedTuple

from mkdocs_knowledge.career.completeness import STALE_DAYS, age, missing_fields, value_at
from mkdocs_knowledge.career.entities.kinds import PRESENT
from mkdocs_knowledge.career.graph import CareerGraph
from mkdocs_knowledge.career.interviews.topics import TOPICS
from mkdocs_knowledge.career.models import Entity, Experience, Organization, Person, Tandem

DATES = "dates are YYYY or YYYY-MM"

MAX_QUESTIONS = 10
LEVELS = "skill-levels."
_ANOTHER = "other "
_ANOTHER_WEIGHT = 1.5  # It comes before trifles, though it fills no gap that we know of.


class QuestionTemplate(NamedTuple):
    """A question's text and format, with how much its answer adds to a CV."""

    topic: str
    weight: int
    text: str
    """`{}` stands for what the question is about."""
    hint: str = "One line of text"
    shape: Literal["text", "items", "skills", "record", "entity"] = "text"
    parts: tuple[str, ...] = ()
    """The keys that an answer's parts are for. Those with `?` may be left out."""

    @property
    def format(self) -> str:
        parts = (f"[{part[:-1]}]" if part[-1] == "?" else part for part in self.parts)
        return f"{' | '.join(parts)}  ({self.hint})" if self.parts else self.hint


def _adding(topic: str, weight: int, text: str, parts: str, hint: str = DATES) -> QuestionTemplate:
    return QuestionTemplate(topic, weight, text, hint, "entity", tuple(parts.split()))


def _listing(topic: str, weight: int, text: str, parts: str, hint: str = DATES) -> QuestionTemplate:
    return _adding(topic, weight, text, parts, hint)._replace(shape="record")


_NAMES = "Names of skills, with commas between them"
_ITEMS = "One or more, with | between them"
_SENTENCES = "Two or three sentences, on one line"
_ADDRESS = "An address, such as https://example.org/you"

LEVEL = _listing(
    "skills",
    6,
    "How well do you know {}, and for how many years?",
    "level years?",
    "a level is beginner, intermediate, advanced or expert",
)
PROMPTS = {
    "person": {
        "name": _listing("profile", 100, "What is your name?", "first last?", "or the whole name"),
        "headline": QuestionTemplate("profile", 8, "How would you put what you do in one line?"),
        "summary": QuestionTemplate("profile", 9, "How would you sum up your career?", _SENTENCES),
        "contact.email": QuestionTemplate(
            "profile", 8, "What is your email address?", "name@example.org"
        ),
        "contact.phone": QuestionTemplate("profile", 4, "What is your phone number?"),
        "contact.location": QuestionTemplate("profile", 4, "Where do you live?"),
        "contact.linkedin": QuestionTemplate(
            "profile", 2, "Where is your LinkedIn profile?", _ADDRESS
        ),
        "contact.website": QuestionTemplate("profile", 1, "Where is your own website?", _ADDRESS),
        "languages": _listing(
            "profile",
            5,
            "Which {}language do you speak?",
            "language level?",
            "such as German | fluent",
        ),
        "experiences": _adding(
            "experience",
            50,
            "Which {}position have you held?",
            "title organization start end",
            f"{DATES}, and the end may be `present`",
        ),
        "skills": QuestionTemplate("skills", 25, "Which {}skills do you have?", _NAMES, "skills"),
        "education": _listing(
            "education",
            10,
            "Which {}degree or training do you have?",
            "institution degree? field? start? end?",
        ),
        "publications": _listing(
            "education", 1, "Which {}work have you published?", "title venue? date? url?"
        ),
        "projects": _adding(
            "projects", 5, "Which {}project have you worked on?", "name organization? start? end?"
        ),
        "certifications": _adding(
            "certifications",
            2,
            "Which {}certification do you hold?",
            "name issuer? date? expires?",
        ),
        "tandems": _adding(
            "tandem",
            0,
            "With whom would you share a job, and how?",
            "partner shared-vision complementary-skills collaboration-model",
            "the partner needs a profile",
        ),
    },
    "experience": {
        "description": QuestionTemplate(
            "experience", 8, "What were you responsible for as {}?", _SENTENCES
        ),
        "achievements": QuestionTemplate(
            "experience", 8, "What did you achieve as {}?", _ITEMS, "items"
        ),
        "skills-used": QuestionTemplate(
            "experience", 9, "Which skills did you use as {}?", _NAMES, "skills"
        ),
        "location": QuestionTemplate("experience", 1, "Where did you work as {}?"),
        "end": QuestionTemplate(
            "experience", 7, "Has your time as {} ended?", "YYYY-MM, or `present`"
        ),
    },
    "skill": {
        "category": QuestionTemplate(
            "skills",
            2,
            "What kind of skill is {}?",
            "programming-language, framework, tool, methodology, soft-skill or domain",
        ),
        "context": QuestionTemplate("skills", 1, "Where did you learn and use {}?"),
    },
    "organization": {
        "industry": QuestionTemplate("experience", 1, "Which industry is {} in?"),
        "website": QuestionTemplate("experience", 1, "Where is the website of {}?", _ADDRESS),
    },
    "project": {
        "description": QuestionTemplate("projects", 7, "What was {} about?", _SENTENCES),
        "skills-used": QuestionTemplate(
            "projects", 7, "Which skills did {} take?", _NAMES, "skills"
        ),
        "organization": QuestionTemplate(
            "projects", 3, "Which organization was {} for?", "Its name"
        ),
        "start": QuestionTemplate("projects", 4, "When did {} start?", "YYYY or YYYY-MM"),
    },
    "certification": {
        "issuer": QuestionTemplate("certifications", 4, "Who issued {}?"),
        "date": QuestionTemplate("certifications", 4, "When did you earn {}?", "YYYY or YYYY-MM"),
    },
    "tandem": {
        "combined-narrative": QuestionTemplate("tandem", 7, "What is the story of {}?", _SENTENCES),
        "joint-competencies": QuestionTemplate(
            "tandem", 7, "What can {} do together?", _ITEMS, "items"
        ),
    },
}
CHANGING = {"person": ("headline", "summary"), "experience": ("end",)}
"""What is asked again about an entity that has gone stale."""


@dataclass(frozen=True)
class InterviewQuestion:
    """A question about one field of one entity."""

    entity: str
    field: str
    prompt: QuestionTemplate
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


class Questionnaire:
    """The questions for one person, whose id need not exist yet."""

    def __init__(self, graph: CareerGraph, person: str, today: date) -> None:
        self._graph, self._id, self._today = graph, person, today
        self._person = graph.find(person, Person)

    def open(self, skipped: Collection[str] = ()) -> list[InterviewQuestion]:
        """Return the open questions: larger gaps first, then later work, and skipped ones last."""
        found = (question for question, is_open in self._all() if is_open)
        weighed = (replace(q, weight=0) if q.id in skipped else q for q in found)
        return sorted(weighed, key=lambda question: (question.id in skipped, -question.weight))

    def by_id(self) -> dict[str, InterviewQuestion]:
        """Return all questions by id, including those that have an answer."""
        return {question.id: question for question, _ in self._all()}

    def _all(self) -> Iterator[tuple[InterviewQuestion, bool]]:
        if not self._person:
            for field, prompt in PROMPTS["person"].items():
                yield InterviewQuestion(self._id, field, prompt, weight=prompt.weight), True
            return
        yield from self._of_person(self._person)
        for entity in self._graph.entities_of(self._person):
            missing, about = (
                missing_fields(self._graph.records[entity.id], self._graph),
                self._called(entity),
            )
            for field, prompt in PROMPTS[entity.type].items():
                question = InterviewQuestion(entity.id, field, prompt, about, prompt.weight)
                yield (question, True) if field in missing else self._known(question, entity)

    def _of_person(self, person: Person) -> Iterator[tuple[InterviewQuestion, bool]]:
        missing = missing_fields(self._graph.records[person.id], self._graph)
        for field, prompt in PROMPTS["person"].items():
            question = InterviewQuestion(person.id, field, prompt, weight=prompt.weight)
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
            question = InterviewQuestion(person.id, LEVELS + skill.id, LEVEL, skill.label, weight)
            yield question, not known.level or known.years is None

    def _known(self, question: InterviewQuestion, entity: Entity) -> tuple[InterviewQuestion, bool]:
        """Return an answered question, and whether it is open because its answer may be stale."""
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


def on_topic(questions: list[InterviewQuestion], topic: str) -> list[InterviewQuestion]:
    """Return up to ten questions on a topic, and that for the name, which a profile needs."""
    return [q for q in questions if q.prompt.topic == topic or q.field == "name"][:MAX_QUESTIONS]


def weights(questions: list[InterviewQuestion]) -> Counter[str]:
    """Return how much one interview on each topic could add."""
    unknown = [question for question in questions if question.about != _ANOTHER]
    own = {t: [q for q in on_topic(unknown, t) if q.prompt.topic == t] for t in TOPICS}
    return Counter({topic: round(sum(q.weight for q in found)) for topic, found in own.items()})
