"""Selects the facts of a profile that are relevant to a talk, and phrases them."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

from mkdocs_knowledge.career.language.grammar import (
    as_complement,
    as_office,
    in_lower_case,
    past_predicate,
    predicate,
    spoken_name,
    with_article,
)
from mkdocs_knowledge.career.language.lexicon import sentences_in
from mkdocs_knowledge.career.language.terms import DOCTOR, TermKind, rank, terms_of
from mkdocs_knowledge.career.models import (
    Certification,
    Education,
    Experience,
    ProjectEntity,
    PublishedWork,
    Skill,
    Work,
)
from mkdocs_knowledge.career.postings.criteria import Criterion
from mkdocs_knowledge.career.postings.matching import Evidence, Relevance, lexicon_for, ranked
from mkdocs_knowledge.career.profiles import Profile

_Fact = TypeVar("_Fact", Experience, ProjectEntity, Skill, Certification)

_SKILL_WEIGHT, _WORD_WEIGHT = 3, 1
# Every other talk has one of these in its title.
_TITLE_STOP_WORDS = frozenset(
    "after age before better beyond day days from future guide introduction journey learned learnt "
    "lessons make making new next not now one real scale story ten things three time tips today "
    "two when why without year years".split()
)
_FIELDS = ("domain", "soft-skill")
_SELF_EMPLOYED = re.compile(
    r"(?i)self[- ]employed|freelance\w*|independent|selbstst?ändig|freiberuflich"
)


class Achievement(NamedTuple):
    role: Experience
    predicate: str


class SpeakerFacts:
    """A profile's facts about a topic, the most relevant first."""

    def __init__(self, profile: Profile, topic: str) -> None:
        self.profile, self.person, self._topic = profile, profile.person, topic
        lexicon = lexicon_for(profile)
        self._terms = terms_of(topic, lexicon)
        self._relevance = Relevance(Evidence(profile, lexicon, "en"), dict(self._weights()))

    @property
    def is_on_topic(self) -> bool:
        facts = (self.skills, self.roles, self.projects, self.publications, self.certifications)
        return any(facts) or bool(self.summary)

    @property
    def topic_is_a_title(self) -> bool:
        return self._topic[:1].isupper() and [p.kind for p in self._terms] != [TermKind.SKILL]

    @cached_property
    def latest_role(self) -> Experience | None:
        """The latest role that has begun, whatever the topic."""
        return next((r for r in self.profile.roles if self.profile.has_begun(r.start)), None)

    @cached_property
    def roles(self) -> list[Experience]:
        return self._relevant(r for r in self.profile.roles if self.profile.has_begun(r.start))

    @cached_property
    def projects(self) -> list[ProjectEntity]:
        return self._relevant(p for p in self.profile.projects if self.profile.has_begun(p.start))

    @cached_property
    def skills(self) -> list[Skill]:
        known = (s for s in self.profile.skills.values() if self._level(s) != "beginner")
        return self._relevant(ranked(known, self.years_with))

    @cached_property
    def certifications(self) -> list[str]:
        valid = (c for c in self.profile.certifications if not self.profile.has_passed(c.expires))
        return [certification.name for certification in self._relevant(valid)]

    @cached_property
    def publications(self) -> list[str]:
        return [_cited(each) for each in self.profile.publications if self._is_relevant(each.title)]

    @cached_property
    def degrees(self) -> list[Education]:
        """The finished degrees, highest first."""
        done = (each for each in self.person.education if self.profile.has_finished(each))
        return ranked((each for each in done if each.degree), _rank)

    @property
    def is_doctor(self) -> bool:
        return any(_rank(each) == DOCTOR for each in self.degrees)

    @cached_property
    def summary(self) -> list[str]:
        """The relevant sentences of the summary, as predicates."""
        names = [skill.name for skill in self.profile.skills.values()]
        return [
            phrase
            for text in sentences_in(self.person.summary)
            if self._is_relevant(text) and (phrase := self._about(text, names))
        ]

    @cached_property
    def achievements(self) -> list[Achievement]:
        """The achievements that name the topic, and all of a role that was about it."""
        found = [
            (self._relevance.of_text(text), Achievement(role, phrase))
            for role in self.roles
            for text in role.achievements
            if self._is_relevant(text) or self._is_all_on_topic(role)
            if (phrase := past_predicate(next(sentences_in(text))))
        ]
        return [achievement for _, achievement in ranked(found, lambda each: each[0])]

    def duty(self, role: Experience) -> str | None:
        text = next(sentences_in(role.description), "")
        is_relevant = self._is_relevant(text) or self._is_all_on_topic(role)
        return predicate(text, is_current=self.is_current(role)) if is_relevant else None

    def is_current(self, work: Work) -> bool:
        return bool(work.start) and not self.profile.has_passed(work.end)

    def years_with(self, skill: Skill) -> int:
        return int(self.profile.proficiency(skill).years or 0)

    def position(self, role: Experience) -> str:
        """Return a phrase such as "an Engineer at Acme"."""
        employer = self.profile.employer(role)
        if _SELF_EMPLOYED.fullmatch(employer):
            return with_article(f"self-employed {role.title}")
        return as_office(role.title) + self.place(role)

    def place(self, work: Work) -> str:
        employer = self.profile.employer(work)
        is_named = employer and not _SELF_EMPLOYED.fullmatch(employer)
        return f" at {spoken_name(employer)}" if is_named else ""

    @property
    def industry(self) -> str:
        organization = self.latest_role and self.profile.organization(self.latest_role)
        return in_lower_case(organization.industry or "") if organization else ""

    def _weights(self) -> Iterator[tuple[Criterion, int]]:
        for term in self._terms:
            if term.kind is TermKind.SKILL:
                yield Criterion(term.kind, term.text, term.key), _SKILL_WEIGHT
            elif term.kind is TermKind.PHRASE:
                words = (
                    word for word in term.text.split() if word.lower() not in _TITLE_STOP_WORDS
                )
                yield from ((Criterion(term.kind, word), _WORD_WEIGHT) for word in words)

    def _relevant(self, facts: Iterable[_Fact]) -> list[_Fact]:
        kept = (fact for fact in facts if self._relevance.of(fact) or not self._topic)
        return ranked(kept, self._relevance.of)

    def _is_relevant(self, text: str) -> bool:
        return bool(self._relevance.of_text(text)) or not self._topic

    def _is_all_on_topic(self, role: Experience) -> bool:
        """Whether a role's title or first skill is relevant, and no achievement stands out."""
        is_about = self._is_relevant(role.title) or self._relevant(self.profile.skills_in(role)[:1])
        return bool(is_about) and not any(map(self._is_relevant, role.achievements))

    def _level(self, skill: Skill) -> str | None:
        return self.profile.proficiency(skill).level

    def _about(self, text: str, names: list[str]) -> str | None:
        for name in filter(None, (self.person.label, self.person.name.first)):
            text = text.removeprefix(f"{name} ")
        if phrase := predicate(text, is_current=True):
            return phrase
        return f"is {complement}" if (complement := as_complement(text, names)) else None


def is_field(skill: Skill) -> bool:
    """Whether a skill is a field, which one works "in", and not a tool, which one works "with"."""
    return skill.category in _FIELDS or (skill.category == "methodology" and " " in skill.name)


def skill_phrase(skill: Skill) -> str:
    return in_lower_case(skill.name) if is_field(skill) else skill.name


def degree_phrase(education: Education) -> str:
    title = re.sub(r"^Promotion\b.*", "doctorate", education.degree or "")
    if re.fullmatch(r"(?i)(?:bachelor|master)(?:['’]s)?", title):
        title += " degree"
    field = f" in {education.field}" if education.field else ""
    return f"{with_article(title)}{field} from {spoken_name(education.institution)}"


def _cited(publication: PublishedWork) -> str:
    title = f"“{publication.title.rstrip('.')}”"
    source = ", ".join(filter(None, [publication.venue, (publication.date or "")[:4]]))
    return f"{title} ({source})" if source else title


def _rank(education: Education) -> int:
    return rank(education.degree or "", TermKind.DEGREE)
