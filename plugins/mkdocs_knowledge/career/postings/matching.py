"""Matches a posting's requirements against profiles, and ranks their facts by relevance."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from Stemmer import Stemmer  # type: ignore[import-not-found]

from mkdocs_knowledge.career.language.grammar import language_code
from mkdocs_knowledge.career.language.lexicon import (
    Key,
    SkillLexicon,
    sentences_in,
    vocabulary,
    with_broader,
    words_of,
)
from mkdocs_knowledge.career.language.terms import (
    BACHELOR,
    BASIC,
    DOCTOR,
    EXPERT,
    GOOD,
    MASTER,
    STRONG,
    WORKING,
    TermKind,
    rank,
)
from mkdocs_knowledge.career.models import Certification, Education, Entity, Person, Skill, Work
from mkdocs_knowledge.career.postings.criteria import Alternatives, Criterion, criteria_of
from mkdocs_knowledge.career.postings.parser import Posting, Requirement
from mkdocs_knowledge.career.profiles import Profile

SKILL_LEVELS = {
    "beginner": BASIC,
    "intermediate": GOOD,
    "advanced": STRONG,
    "expert": EXPERT,
}
_YEARS_FOR_STRONG = 3
"""The years of use that count as a strong level, for a skill that states none."""
_SHOWN = 3
_NOTHING = "No evidence in the profile"
_DEGREES = {BACHELOR: "bachelor's", MASTER: "master's", DOCTOR: "doctoral"}

_Fact = TypeVar("_Fact")

_REQUIRED, _OPTIONAL, _MENTIONED = 4, 2, 1


class Occurrence(NamedTuple):
    """An entity that shows a skill or a phrase."""

    entity: Person | Work | Skill | Certification
    text: str = ""
    """The words that show it. Empty for work that only lists it among its skills."""


def lexicon_for(*profiles: Profile) -> SkillLexicon:
    return SkillLexicon(skill.names for profile in profiles for skill in profile.skills.values())


class Evidence:
    """An index of one profile's skills and texts."""

    def __init__(self, profile: Profile, lexicon: SkillLexicon, language: str) -> None:
        self.profile, self.lexicon = profile, lexicon
        self._stemmer = Stemmer(language)

    def of_skill(self, skill_key: Key) -> list[Occurrence]:
        return self._by_skill.get(skill_key, [])

    def of_phrase(self, phrase: str) -> list[Occurrence]:
        wanted = self.stems(phrase)
        return [
            occurrence for occurrence, stems in self._stemmed if wanted.strip() and wanted in stems
        ]

    def keys_of(self, skill: Skill) -> set[Key]:
        return with_broader(self.lexicon.keys_of_names(skill.names))

    def skills_named_in(self, text: str) -> set[Key]:
        return with_broader(self.lexicon.skills_named_in(text))

    def stems(self, text: str) -> str:
        """Return a text's stems, each between spaces so that `in` finds whole words."""
        stop_words = vocabulary().stop_words
        keys = [
            word.key for word in words_of(text) if word.key not in stop_words or word.text.isupper()
        ]
        return f" {' '.join(self._stemmer.stemWords(keys))} "

    @cached_property
    def _by_skill(self) -> dict[Key, list[Occurrence]]:
        profile, found = self.profile, defaultdict(list)
        skill_keys = {id_: self.keys_of(skill) for id_, skill in profile.skills.items()}
        listed = [(Occurrence(skill), skill_keys[id_]) for id_, skill in profile.skills.items()]
        works: list[Work] = [*profile.roles, *profile.projects]
        listed += [
            (Occurrence(w), skill_keys[skill.id]) for w in works for skill in profile.skills_in(w)
        ]
        listed += [
            (Occurrence(c), skill_keys.get(s, set()))
            for c in profile.certifications
            for s in c.skills
        ]
        for occurrence, shown in [
            *listed,
            *((t, self.skills_named_in(t.text)) for t in self._texts),
        ]:
            for skill_key in shown:
                found[skill_key].append(occurrence)
        return found

    @cached_property
    def _stemmed(self) -> list[tuple[Occurrence, str]]:
        skills = self.profile.skills.values()
        named = [(Occurrence(skill), self.stems(name)) for skill in skills for name in skill.names]
        return named + [(occurrence, self.stems(occurrence.text)) for occurrence in self._texts]

    @cached_property
    def _texts(self) -> list[Occurrence]:
        return [occurrence for occurrence in self._own_words() if occurrence.text]

    def _own_words(self) -> Iterator[Occurrence]:
        profile, person = self.profile, self.profile.person
        for role in profile.roles:
            organization = profile.organization(role)
            industry = organization.industry if organization else None
            texts = (
                role.title,
                *role.achievements,
                *sentences_in(role.description),
                industry or "",
            )
            yield from (Occurrence(role, text) for text in texts)
        for project in profile.projects:
            if len(project.persons) < 2:  # Its description cannot say who did what.
                yield from (
                    Occurrence(project, t)
                    for t in (project.name, *sentences_in(project.description))
                )
        yield from (Occurrence(each, each.name) for each in profile.certifications)
        titles = [publication.title for publication in person.publications]
        about = (person.headline or "", *sentences_in(person.summary), *titles)
        yield from (Occurrence(person, text) for text in about)


class MatchStatus(IntEnum):
    NOT_MET = 0
    PARTLY_MET = 1
    MET = 2

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


class MatchEvidence(NamedTuple):
    """A fact of a profile that supports a match."""

    person: str
    entity: str
    """Both are ids."""
    text: str


class CriterionMatch(NamedTuple):
    """The evidence for one criterion, and what is still missing."""

    criterion: Criterion
    proofs: tuple[MatchEvidence, ...] = ()
    gap: str = ""

    @property
    def status(self) -> MatchStatus:
        if not self.proofs:
            return MatchStatus.NOT_MET
        return MatchStatus.PARTLY_MET if self.gap else MatchStatus.MET


class RequirementMatch(NamedTuple):
    """How far a requirement is met. It is met only if every part of it is."""

    status: MatchStatus
    proofs: tuple[MatchEvidence, ...]
    gaps: tuple[str, ...]


def match_requirement(
    choices: Sequence[Alternatives], people: Sequence[Evidence]
) -> RequirementMatch:
    """Match a requirement. Either partner of a tandem may meet a part, but years never add up."""
    best = [_best(choice, people) for choice in choices]
    statuses = [findings[0].status for findings in best]
    if best and min(statuses) is MatchStatus.MET:
        status = MatchStatus.MET
    elif any(each.proofs and is_specific(each.criterion) for findings in best for each in findings):
        status = MatchStatus.PARTLY_MET
    else:
        known = (each for each in choices if any(n.kind is not TermKind.PHRASE for n in each))
        return RequirementMatch(MatchStatus.NOT_MET, (), tuple(map(_none_of, known)) or (_NOTHING,))
    proofs = [proof for findings in best for each in findings for proof in each.proofs]
    quoted = {proof.text.partition(": “")[0] for proof in proofs if ": “" in proof.text}
    proofs = [proof for proof in proofs if proof.text not in quoted]
    gaps = (
        findings[0].gap if findings[0].proofs else _none_of(choice)
        for choice, findings in zip(choices, best, strict=True)
    )
    return RequirementMatch(
        status, tuple(dict.fromkeys(proofs)), tuple(dict.fromkeys(filter(None, gaps)))
    )


def is_specific(criterion: Criterion) -> bool:
    """Whether a match means something.

    One unknown word, such as "data", often matches by chance.
    """
    return criterion.kind is not TermKind.PHRASE or " " in criterion.text or bool(criterion.degree)


def occurrences_of(criterion: Criterion, evidence: Evidence) -> list[Occurrence]:
    if criterion.kind is TermKind.PHRASE:
        return evidence.of_phrase(criterion.text)
    return evidence.of_skill(criterion.key) if criterion.kind is TermKind.SKILL else []


def _best(choice: Alternatives, people: Sequence[Evidence]) -> list[CriterionMatch]:
    findings = [_find(criterion, evidence) for evidence in people for criterion in choice]
    status = max(finding.status for finding in findings)
    return [finding for finding in findings if finding.status is status]


def _none_of(choice: Alternatives) -> str:
    subject = " or ".join(criterion.text for criterion in choice)
    if choice[0].degree and choice[0].kind is not TermKind.DEGREE:
        return f"No evidence of a degree in {subject}"
    if choice[0].certified and choice[0].kind is not TermKind.CERTIFICATE:
        return f"No evidence of a valid certification in {subject}"
    return f"No evidence of {subject}"


def _find(criterion: Criterion, evidence: Evidence) -> CriterionMatch:
    if criterion.kind is TermKind.LANGUAGE and not criterion.degree:
        return _language(criterion, evidence.profile.person)
    if criterion.degree:
        return _degree(criterion, evidence)
    if criterion.certified:
        return _certificate(criterion, evidence)
    return (
        _career(criterion, evidence)
        if criterion.kind is TermKind.YEARS
        else _skill(criterion, evidence)
    )


def _skill(criterion: Criterion, evidence: Evidence) -> CriterionMatch:
    occurrences, profile = occurrences_of(criterion, evidence), evidence.profile
    stated = [profile.proficiency(t.entity) for t in occurrences if isinstance(t.entity, Skill)]
    works = [occurrence.entity for occurrence in occurrences if isinstance(occurrence.entity, Work)]
    counted = [each.years for each in stated if each.years is not None]
    years = max(counted) if counted else profile.years_in(works)
    levels = [each.level for each in stated if each.level]
    level = max(levels, key=SKILL_LEVELS.__getitem__, default="")
    gap = _years_gap(criterion, years) or _level_gap(criterion, level, years)
    return CriterionMatch(
        criterion, tuple(_proof(occurrence, evidence) for occurrence in _varied(occurrences)), gap
    )


def _years_gap(criterion: Criterion, years: float) -> str:
    subject = "experience" if criterion.kind is TermKind.YEARS else criterion.text
    shown = f"{int(years * 10) / 10:g}" if years else "none"
    return (
        f"{subject}: {criterion.years} years asked for, {shown} shown"
        if years < criterion.years
        else ""
    )


def _level_gap(criterion: Criterion, level: str, years: float) -> str:
    wanted = next(
        (name for name, value in SKILL_LEVELS.items() if value >= criterion.level), "expert"
    )
    if level:
        is_enough = SKILL_LEVELS[level] >= criterion.level
    else:
        is_enough = criterion.level <= (STRONG if years >= _YEARS_FOR_STRONG else GOOD)
    return (
        "" if is_enough else f"{criterion.text}: {wanted} level asked for, {level or 'none'} given"
    )


def _varied(occurrences: list[Occurrence]) -> list[Occurrence]:
    """Return one occurrence for each entity, preferring one with a quotation."""
    chosen: dict[str, Occurrence] = {}
    for occurrence in occurrences:
        if not chosen.get(occurrence.entity.id, Occurrence(occurrence.entity)).text:
            chosen[occurrence.entity.id] = occurrence
    return list(chosen.values())[:_SHOWN]


def _proof(occurrence: Occurrence, evidence: Evidence) -> MatchEvidence:
    entity, profile = occurrence.entity, evidence.profile
    text = "Profile" if isinstance(entity, Person) else entity.label
    if isinstance(entity, Skill):
        own = profile.proficiency(entity)
        details = ", ".join(filter(None, [own.level, f"{own.years:g} years" if own.years else ""]))
        text += f" ({details})" if details else ""
    elif isinstance(entity, Work) and (employer := profile.employer(entity)):
        text += f" at {employer}"
    quote = f": “{occurrence.text}”" if occurrence.text not in ("", entity.label) else ""
    return MatchEvidence(profile.person.id, entity.id, text + quote)


def _career(criterion: Criterion, evidence: Evidence) -> CriterionMatch:
    profile = evidence.profile
    years, person = profile.years_in(profile.roles), profile.person.id
    proof = MatchEvidence(person, person, f"{int(years)} years in the roles of the profile")
    return CriterionMatch(criterion, (proof,) if years else (), _years_gap(criterion, years))


def _language(criterion: Criterion, person: Person) -> CriterionMatch:
    known = (each for each in person.languages if (language_code(each.language),) == criterion.key)
    if not (spoken := next(known, None)):
        return CriterionMatch(criterion)
    level = rank(spoken.level or "", TermKind.LEVEL)
    is_enough = level >= (criterion.level or WORKING) or not (criterion.level or spoken.level)
    stated = f"{spoken.language} ({spoken.level})" if spoken.level else spoken.language
    proof = MatchEvidence(person.id, person.id, stated)
    gap = f"{criterion.text}: the level is {spoken.level or 'not given'}, and more is asked for"
    return CriterionMatch(criterion, (proof,), "" if is_enough else gap)


def _degree(criterion: Criterion, evidence: Evidence) -> CriterionMatch:
    profile = evidence.profile
    finished = filter(profile.has_finished, profile.person.education)
    degrees = (each for each in finished if rank(each.degree or "", TermKind.DEGREE))
    findings = [_studied(criterion, education, evidence) for education in degrees]
    return max(findings, key=lambda finding: finding.status, default=CriterionMatch(criterion))


def _studied(criterion: Criterion, education: Education, evidence: Evidence) -> CriterionMatch:
    title, person = f"{education.degree} {education.field or ''}".strip(), evidence.profile.person
    gap = ""
    if rank(education.degree or "", TermKind.DEGREE) < criterion.degree:
        gap = f"A {_DEGREES[criterion.degree]} degree is asked for"
    elif criterion.kind is not TermKind.DEGREE and not _mentions(title, criterion, evidence):
        gap = "The degree is in none of the fields that are named"
    return CriterionMatch(
        criterion, (MatchEvidence(person.id, person.id, f"{title}, {education.institution}"),), gap
    )


def _certificate(criterion: Criterion, evidence: Evidence) -> CriterionMatch:
    profile = evidence.profile
    listing = {occurrence.entity.id for occurrence in occurrences_of(criterion, evidence)}
    proofs = (
        MatchEvidence(profile.person.id, each.id, each.name)
        for each in profile.certifications
        if each.id in listing or _mentions(f"{each.name}, {each.issuer or ''}", criterion, evidence)
        if not profile.has_passed(each.expires)
    )
    return CriterionMatch(criterion, tuple(proofs))


def _mentions(text: str, criterion: Criterion, evidence: Evidence) -> bool:
    return criterion.key in evidence.skills_named_in(text) or evidence.stems(
        criterion.text
    ) in evidence.stems(text)


class Relevance:
    """Scores each fact of a profile by the weights of the criteria that it meets."""

    def __init__(self, evidence: Evidence, weights: Mapping[Criterion, int]) -> None:
        self._entities: Counter[str] = Counter()
        self._texts: Counter[str] = Counter()
        for criterion, weight in weights.items():
            occurrences = occurrences_of(criterion, evidence)
            self._entities.update(
                dict.fromkeys((occurrence.entity.id for occurrence in occurrences), weight)
            )
            self._texts.update(
                dict.fromkeys((occurrence.text for occurrence in occurrences), weight)
            )

    def of(self, entity: Entity) -> int:
        return self._entities[entity.id]

    def of_text(self, text: str) -> int:
        """Return the score of one of the profile's own sentences, such as an achievement."""
        return self._texts[text]


def ranked(facts: Iterable[_Fact], weight: Callable[[_Fact], int]) -> list[_Fact]:
    """Sort facts by weight, highest first. Equal ones keep their order."""
    return sorted(facts, key=weight, reverse=True)


class PostingMatch:
    """A posting matched against one person or a tandem."""

    def __init__(
        self, posting: Posting, profiles: Sequence[Profile], lexicon: SkillLexicon
    ) -> None:
        self._posting, self._lexicon = posting, lexicon
        self._people = {p.person.id: Evidence(p, lexicon, posting.language) for p in profiles}
        self._criteria = {each: criteria_of(each.text, lexicon) for each in posting.requirements}

    def relevance(self, profile: Profile) -> Relevance:
        return Relevance(self._people[profile.person.id], self._weights)

    @cached_property
    def requirements(self) -> list[dict[str, Any]]:
        """The result for each requirement in order, as `--json` and the report show it."""
        return list(map(self._judged, self._criteria))

    def summary(self) -> Iterator[str]:
        for label, optional in (("Required", False), ("Nice to have", True)):
            counts = Counter(r["status"] for r in self.requirements if r["optional"] == optional)
            parts = [f"{counts[str(status)]} {status!s}" for status in reversed(MatchStatus)]
            if counts:
                yield f"{label}: {', '.join(parts)}."

    @cached_property
    def _weights(self) -> Counter[Criterion]:
        weights: Counter[Criterion] = Counter()
        for requirement, choices in self._criteria.items():
            for criterion in (
                criterion for choice in choices for criterion in choice if not criterion.degree
            ):
                if is_specific(criterion) or len(choices) == 1:
                    weights[criterion] += _OPTIONAL if requirement.optional else _REQUIRED
        texts = (self._posting.title, *self._posting.tasks)
        for skill_key in {
            skill_key for text in texts for skill_key in self._lexicon.skills_named_in(text)
        }:
            weights[Criterion(TermKind.SKILL, "", skill_key)] += _MENTIONED
        return weights

    def _judged(self, requirement: Requirement) -> dict[str, Any]:
        choices = self._criteria[requirement]
        verdict = match_requirement(choices, list(self._people.values()))
        judged = {
            "text": requirement.text,
            "optional": requirement.optional,
            "status": str(verdict.status),
            "evidence": [proof._asdict() for proof in verdict.proofs],
            "missing": list(verdict.gaps),
        }
        if len(self._people) > 1:
            alone = {
                id_: match_requirement(choices, [each]).status for id_, each in self._people.items()
            }
            judged["partners"] = {id_: str(status) for id_, status in alone.items()}
        return judged
