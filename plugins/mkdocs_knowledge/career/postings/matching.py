"""Holds each requirement against the facts. It is met only if every part of it is."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from mkdocs_knowledge.career.language import pieces
from mkdocs_knowledge.career.language.pieces import Kind, rank
from mkdocs_knowledge.career.language.tongues import language_code
from mkdocs_knowledge.career.models import Education, Person, Skill, Work
from mkdocs_knowledge.career.postings.evidence import Evidence, Trace
from mkdocs_knowledge.career.postings.needs import Choice, Need

SKILL_LEVELS = {
    "beginner": pieces.BASIC,
    "intermediate": pieces.GOOD,
    "advanced": pieces.STRONG,
    "expert": pieces.EXPERT,
}
_YEARS_FOR_STRONG = 3
"""Of use, where a skill has no level."""
_SHOWN = 3
_NOTHING = "No evidence in the profile"
_DEGREES = {pieces.BACHELOR: "bachelor's", pieces.MASTER: "master's", pieces.DOCTOR: "doctoral"}


class Status(IntEnum):
    NOT_MET = 0
    PARTLY_MET = 1
    MET = 2

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


class Proof(NamedTuple):
    person: str
    entity: str
    """Both are ids."""
    text: str


class Finding(NamedTuple):
    need: Need
    proofs: tuple[Proof, ...] = ()
    gap: str = ""

    @property
    def status(self) -> Status:
        if not self.proofs:
            return Status.NOT_MET
        return Status.PARTLY_MET if self.gap else Status.MET


class Verdict(NamedTuple):
    status: Status
    proofs: tuple[Proof, ...]
    gaps: tuple[str, ...]


def judge(choices: Sequence[Choice], people: Sequence[Evidence]) -> Verdict:
    """Of a tandem, either partner may meet a part. Their years are never added up."""
    best = [_best(choice, people) for choice in choices]
    statuses = [findings[0].status for findings in best]
    if best and min(statuses) is Status.MET:
        status = Status.MET
    elif any(each.proofs and is_telling(each.need) for findings in best for each in findings):
        status = Status.PARTLY_MET
    else:
        known = (each for each in choices if any(n.kind is not Kind.PHRASE for n in each))
        return Verdict(Status.NOT_MET, (), tuple(map(_none_of, known)) or (_NOTHING,))
    proofs = [proof for findings in best for each in findings for proof in each.proofs]
    quoted = {proof.text.partition(": “")[0] for proof in proofs if ": “" in proof.text}
    proofs = [proof for proof in proofs if proof.text not in quoted]
    gaps = (
        findings[0].gap if findings[0].proofs else _none_of(choice)
        for choice, findings in zip(choices, best, strict=True)
    )
    return Verdict(status, tuple(dict.fromkeys(proofs)), tuple(dict.fromkeys(filter(None, gaps))))


def is_telling(need: Need) -> bool:
    """A single unknown word, such as "data", occurs in most careers by chance."""
    return need.kind is not Kind.PHRASE or " " in need.text or bool(need.degree)


def traces_of(need: Need, evidence: Evidence) -> list[Trace]:
    if need.kind is Kind.PHRASE:
        return evidence.of_phrase(need.text)
    return evidence.of_thing(need.key) if need.kind is Kind.THING else []


def _best(choice: Choice, people: Sequence[Evidence]) -> list[Finding]:
    findings = [_find(need, evidence) for evidence in people for need in choice]
    status = max(finding.status for finding in findings)
    return [finding for finding in findings if finding.status is status]


def _none_of(choice: Choice) -> str:
    subject = " or ".join(need.text for need in choice)
    if choice[0].degree and choice[0].kind is not Kind.DEGREE:
        return f"No evidence of a degree in {subject}"
    if choice[0].certified and choice[0].kind is not Kind.CERTIFICATE:
        return f"No evidence of a valid certification in {subject}"
    return f"No evidence of {subject}"


def _find(need: Need, evidence: Evidence) -> Finding:
    if need.kind is Kind.LANGUAGE and not need.degree:
        return _language(need, evidence.profile.person)
    if need.degree:
        return _degree(need, evidence)
    if need.certified:
        return _certificate(need, evidence)
    return _career(need, evidence) if need.kind is Kind.YEARS else _skill(need, evidence)


def _skill(need: Need, evidence: Evidence) -> Finding:
    traces, profile = traces_of(need, evidence), evidence.profile
    stated = [profile.proficiency(t.entity) for t in traces if isinstance(t.entity, Skill)]
    works = [trace.entity for trace in traces if isinstance(trace.entity, Work)]
    counted = [each.years for each in stated if each.years is not None]
    years = max(counted) if counted else profile.years_in(works)
    levels = [each.level for each in stated if each.level]
    level = max(levels, key=SKILL_LEVELS.__getitem__, default="")
    gap = _years_gap(need, years) or _level_gap(need, level, years)
    return Finding(need, tuple(_proof(trace, evidence) for trace in _varied(traces)), gap)


def _years_gap(need: Need, years: float) -> str:
    subject = "experience" if need.kind is Kind.YEARS else need.text
    shown = f"{int(years * 10) / 10:g}" if years else "none"
    return f"{subject}: {need.years} years asked for, {shown} shown" if years < need.years else ""


def _level_gap(need: Need, level: str, years: float) -> str:
    wanted = next((name for name, value in SKILL_LEVELS.items() if value >= need.level), "expert")
    if level:
        is_enough = SKILL_LEVELS[level] >= need.level
    else:
        is_enough = need.level <= (pieces.STRONG if years >= _YEARS_FOR_STRONG else pieces.GOOD)
    return "" if is_enough else f"{need.text}: {wanted} level asked for, {level or 'none'} given"


def _varied(traces: list[Trace]) -> list[Trace]:
    """One for each entity, in its own words if it has any."""
    chosen: dict[str, Trace] = {}
    for trace in traces:
        if not chosen.get(trace.entity.id, Trace(trace.entity)).text:
            chosen[trace.entity.id] = trace
    return list(chosen.values())[:_SHOWN]


def _proof(trace: Trace, evidence: Evidence) -> Proof:
    entity, profile = trace.entity, evidence.profile
    text = "Profile" if isinstance(entity, Person) else entity.label
    if isinstance(entity, Skill):
        own = profile.proficiency(entity)
        details = ", ".join(filter(None, [own.level, f"{own.years:g} years" if own.years else ""]))
        text += f" ({details})" if details else ""
    elif isinstance(entity, Work) and (employer := profile.employer(entity)):
        text += f" at {employer}"
    quote = f": “{trace.text}”" if trace.text not in ("", entity.label) else ""
    return Proof(profile.person.id, entity.id, text + quote)


def _career(need: Need, evidence: Evidence) -> Finding:
    profile = evidence.profile
    years, person = profile.years_in(profile.roles), profile.person.id
    proof = Proof(person, person, f"{int(years)} years in the roles of the profile")
    return Finding(need, (proof,) if years else (), _years_gap(need, years))


def _language(need: Need, person: Person) -> Finding:
    known = (each for each in person.languages if (language_code(each.language),) == need.key)
    if not (spoken := next(known, None)):
        return Finding(need)
    level = rank(spoken.level or "", Kind.LEVEL)
    is_enough = level >= (need.level or pieces.WORKING) or not (need.level or spoken.level)
    stated = f"{spoken.language} ({spoken.level})" if spoken.level else spoken.language
    proof = Proof(person.id, person.id, stated)
    gap = f"{need.text}: the level is {spoken.level or 'not given'}, and more is asked for"
    return Finding(need, (proof,), "" if is_enough else gap)


def _degree(need: Need, evidence: Evidence) -> Finding:
    profile = evidence.profile
    finished = filter(profile.has_finished, profile.person.education)
    degrees = (each for each in finished if rank(each.degree or "", Kind.DEGREE))
    findings = [_studied(need, education, evidence) for education in degrees]
    return max(findings, key=lambda finding: finding.status, default=Finding(need))


def _studied(need: Need, education: Education, evidence: Evidence) -> Finding:
    title, person = f"{education.degree} {education.field or ''}".strip(), evidence.profile.person
    gap = ""
    if rank(education.degree or "", Kind.DEGREE) < need.degree:
        gap = f"A {_DEGREES[need.degree]} degree is asked for"
    elif need.kind is not Kind.DEGREE and not _names(title, need, evidence):
        gap = "The degree is in none of the fields that are named"
    return Finding(need, (Proof(person.id, person.id, f"{title}, {education.institution}"),), gap)


def _certificate(need: Need, evidence: Evidence) -> Finding:
    profile = evidence.profile
    listing = {trace.entity.id for trace in traces_of(need, evidence)}
    proofs = (
        Proof(profile.person.id, each.id, each.name)
        for each in profile.certifications
        if each.id in listing or _names(f"{each.name}, {each.issuer or ''}", need, evidence)
        if not profile.has_passed(each.expires)
    )
    return Finding(need, tuple(proofs))


def _names(text: str, need: Need, evidence: Evidence) -> bool:
    return need.key in evidence.things_in(text) or evidence.stems(need.text) in evidence.stems(text)
