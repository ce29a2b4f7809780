"""`knowledge career intro`: writes a speaker's introductions in three lengths.

Each tone is a script, whose sentences say from which length on they are included. So a longer
version has every sentence of a shorter one, and at least one more.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from mkdocs_knowledge.career.documents.output import PRIVATE_HEAD, output_folder, write_output
from mkdocs_knowledge.career.documents.speaker import (
    Achievement,
    SpeakerFacts,
    degree_phrase,
    is_field,
    skill_phrase,
)
from mkdocs_knowledge.career.documents.templating import CareerTemplates
from mkdocs_knowledge.career.language.grammar import as_office, as_sentence, counted, listed
from mkdocs_knowledge.career.models import Experience, Person, Skill
from mkdocs_knowledge.career.profiles import Profile
from mkdocs_knowledge.career.store import open_store
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.storage.cache import digest
from mkdocs_knowledge.text.escaping import one_line
from mkdocs_knowledge.text.filenames import slug

TOPIC_CHARACTERS = 1_000


class Length(IntEnum):
    SHORT = 0
    MEDIUM = 1
    LONG = 2


SHORT, MEDIUM, LONG = Length
Script = Iterator[tuple[Length, str | None]]
_BREAK = (LONG, "\n")
_PRONOUNS = {"she": "her", "he": "his", "they": "their"}


class Voice(NamedTuple):
    """The names and pronouns for a speaker. Without pronouns in the profile, all are names."""

    full: str
    name: str
    pronoun: str
    """Only before a verb in the past, where "they" needs no other form."""
    singular: str
    possessive: str


def introductions(speaker: SpeakerFacts, topic: str, tone: str) -> dict[str, str]:
    """Return the short, the medium and the long introduction in one tone."""
    subject = f"“{topic}”" if speaker.topic_is_a_title else topic
    voice = _voice(speaker, formal=tone == "academic")
    script = [(length, text) for length, text in _TONES[tone](speaker, voice, subject) if text]
    return {
        length.name.lower(): _as_paragraphs([text for least, text in script if least <= length])
        for length in Length
    }


def _technical(speaker: SpeakerFacts, voice: Voice, topic: str) -> Script:
    """Yield a script about tools, years of practice and what was built."""
    yield LONG, "Let’s meet our next speaker"
    yield SHORT, _identity(speaker, voice, _practice(speaker))
    yield MEDIUM, _duty(speaker, voice)
    yield SHORT, _further_skills(speaker, voice)
    yield _BREAK
    yield from _achievements(speaker, voice, speaker.achievements[:4], MEDIUM, told=2)
    yield LONG, _earlier(speaker, voice, speaker.achievements[:4], "worked")
    yield LONG, _projects(speaker)
    yield LONG, _including("Formal credentials include", speaker.certifications[:2])
    yield _BREAK
    yield SHORT, f"Today’s talk goes into the details of {topic}" if topic else "Enjoy the talk"
    yield MEDIUM, f"Over to you, {voice.name}"


def _business(speaker: SpeakerFacts, voice: Voice, topic: str) -> Script:
    """Yield a script about seniority, responsibility and measured results."""
    results = sorted(
        speaker.achievements, key=lambda achievement: not re.search(r"\d", achievement.predicate)
    )[:3]
    yield LONG, "It is a great pleasure to introduce our next guest"
    yield SHORT, _identity(speaker, voice, _seniority(speaker))
    yield MEDIUM, _duty(speaker, voice)
    yield LONG, _clause(voice.singular, listed(speaker.summary[:2])) if speaker.summary else None
    yield _BREAK
    yield from _achievements(speaker, voice, results, SHORT, told=1)
    yield MEDIUM if results else SHORT, _expertise(speaker, "Behind that lies expertise in")
    yield MEDIUM, _earlier(speaker, voice, results, "worked")
    yield LONG, _projects(speaker)
    yield _BREAK
    promise = f"Today we will hear {voice.possessive} perspective"
    yield SHORT, f"{promise} on {topic}" if topic else promise
    yield MEDIUM, f"Please give a warm welcome to {voice.full}"


def _academic(speaker: SpeakerFacts, voice: Voice, topic: str) -> Script:
    """Yield a script about degrees, fields, publications and appointments."""
    degrees = list(map(degree_phrase, speaker.degrees[:3]))
    yield LONG, "Colleagues and guests, it is my privilege to introduce today’s speaker"
    yield SHORT, _identity(speaker, voice, "".join(f" and holds {each}" for each in degrees[:1]))
    yield LONG, _including(_clause(voice.pronoun, "also earned"), degrees[1:])
    yield SHORT, _expertise(speaker, _clause(voice.possessive, "work is concerned with"))
    yield MEDIUM, _including("Publications include", speaker.publications[:1])
    yield LONG, _including("Further work has appeared as", speaker.publications[1:3])
    yield _BREAK
    yield from _achievements(
        speaker, voice, speaker.achievements[:2], LONG if speaker.publications else MEDIUM, told=1
    )
    yield MEDIUM, _earlier(speaker, voice, speaker.achievements[:2], "served")
    yield LONG, _projects(speaker)
    yield _BREAK
    yield (
        SHORT,
        f"The subject of today’s lecture is {topic}" if topic else "We look forward to the lecture",
    )
    yield MEDIUM, f"Please join me in welcoming {voice.full}"


_TONES: dict[str, Callable[[SpeakerFacts, Voice, str], Script]] = {
    "technical": _technical,
    "business": _business,
    "academic": _academic,
}


def _voice(speaker: SpeakerFacts, *, formal: bool) -> Voice:
    person = speaker.person
    is_titled = formal and speaker.is_doctor and not re.match(r"(?:Dr|Prof)\b", person.label)
    title = "Dr " if is_titled else ""
    name = title + ((person.name.last if formal else person.name.first) or person.label)
    given = re.split(r"\W", (person.pronouns or "").lower())[0]
    pronoun = given if given in _PRONOUNS else name
    singular = name if pronoun == "they" else pronoun
    return Voice(title + person.label, name, pronoun, singular, _PRONOUNS.get(given, f"{name}’s"))


def _identity(speaker: SpeakerFacts, voice: Voice, more: str = "") -> str:
    if role := speaker.latest_role:
        verb = "is" if speaker.is_current(role) else "was most recently"
        return f"{voice.full} {verb} {speaker.position(role)}{more}"
    if headline := speaker.person.headline:
        return f"{voice.full} is {as_office(headline)}{more}"
    return f"{voice.full} is today’s speaker{more}"


def _seniority(speaker: SpeakerFacts) -> str:
    years = int(speaker.profile.years_in(speaker.profile.roles))
    industry = f", most recently in {speaker.industry}" if speaker.industry else ""
    return f" and brings {counted(years, 'year')} of experience{industry}" if years > 1 else ""


def _duty(speaker: SpeakerFacts, voice: Voice) -> str | None:
    duty = speaker.latest_role and speaker.duty(speaker.latest_role)
    return f"In that role, {voice.singular} {duty}" if duty else None


def _practice(speaker: SpeakerFacts) -> str:
    if not speaker.skills:
        return ""
    years = speaker.years_with(speaker.skills[0])
    length = f"{counted(years, 'year')} of " if years > 1 else ""
    return f" and has {length}hands-on experience {_in_or_with(speaker.skills[:1])}"


def _further_skills(speaker: SpeakerFacts, voice: Voice) -> str | None:
    others = speaker.skills[1:4]
    return _clause(voice.singular, f"has also worked {_in_or_with(others)}") if others else None


def _in_or_with(skills: Sequence[Skill]) -> str:
    fields = listed([skill_phrase(skill) for skill in skills if is_field(skill)])
    tools = listed([skill_phrase(skill) for skill in skills if not is_field(skill)])
    return listed([f"{word} {names}" for word, names in (("in", fields), ("with", tools)) if names])


def _expertise(speaker: SpeakerFacts, opening: str) -> str | None:
    skills = sorted(speaker.skills, key=lambda skill: not is_field(skill))
    return _including(opening, list(map(skill_phrase, skills[:3])))


def _achievements(
    speaker: SpeakerFacts,
    voice: Voice,
    achievements: Sequence[Achievement],
    length: Length,
    *,
    told: int,
) -> Script:
    """Yield achievements: the first `told` from `length` on, the rest only in the long version."""
    role = None
    for least, part in ((length, achievements[:told]), (LONG, achievements[told:])):
        for each, group in groupby(part, key=lambda achievement: achievement.role):
            done = listed([achievement.predicate for achievement in group])
            if each is role:
                yield least, _clause(voice.pronoun, f"also {done}")
            else:
                yield least, f"{_setting(speaker, each)}, {voice.pronoun} {done}"
            role = each


def _setting(speaker: SpeakerFacts, role: Experience) -> str:
    latest = speaker.latest_role
    if role is latest and (place := speaker.place(role)):
        # After a promotion, the employer alone does not say which role is meant.
        is_only = sum(each.organization == role.organization for each in speaker.profile.roles) == 1
        return f"At{place.removeprefix(' at')}" if is_only else f"As {as_office(role.title)}"
    if latest and role.organization == latest.organization and not speaker.is_current(role):
        return f"In an earlier role as {as_office(role.title)}"
    return f"As {speaker.position(role)}"


def _earlier(
    speaker: SpeakerFacts, voice: Voice, told: Sequence[Achievement], verb: str
) -> str | None:
    named = [speaker.latest_role, *(achievement.role for achievement in told)]
    roles = [role for role in speaker.roles if role not in named and not speaker.is_current(role)]
    positions = [f"as {speaker.position(role)}" for role in roles[:2]]
    if voice.pronoun == voice.name:  # It opens enough sentences already.
        return _including("Earlier experience includes work", positions)
    return _including(f"Earlier, {voice.pronoun} {verb}", positions)


def _projects(speaker: SpeakerFacts) -> str | None:
    names = [project.name for project in speaker.projects[:3]]
    opening = "Projects along the way include" if names[1:] else "One project along the way is"
    return _including(opening, [f"“{name}”" for name in names])


def _including(opening: str, items: Sequence[str]) -> str | None:
    return f"{opening} {listed(items)}" if items else None


def _clause(subject: str, predicate: str) -> str:
    is_pronoun = subject in (*_PRONOUNS, *_PRONOUNS.values())
    return f"{subject.capitalize() if is_pronoun else subject} {predicate}"


def _as_paragraphs(texts: Sequence[str]) -> str:
    """Join sentences into paragraphs. A middle paragraph of one sentence joins the first."""
    parts = groupby(texts, key=lambda text: text == _BREAK[1])
    paragraphs = [list(map(as_sentence, part)) for is_break, part in parts if not is_break]
    if len(paragraphs) > 2 and len(paragraphs[1]) == 1:
        paragraphs[0] += paragraphs.pop(1)
    return "\n\n".join(" ".join(" ".join(each).split()) for each in paragraphs)


class IntroRequest(NamedTuple):
    """The options of `career intro`."""

    person: str
    topic: str = ""
    tone: str = "technical"
    template: Path | None = None
    output: Path | None = None


@dataclass(frozen=True)
class IntroResult:
    """The introductions by length, and the file that holds them."""

    versions: dict[str, str]
    file: Path
    warnings: list[str]

    def as_json(self) -> dict[str, object]:
        return {**self.versions, "file": str(self.file), "warnings": self.warnings}

    def as_text(self) -> str:
        return "\n\n".join(f"{name.title()}:\n{text}" for name, text in self.versions.items())


def introduce(project: Project, contexts: Sequence[str], request: IntroRequest) -> IntroResult:
    """Write a speaker's introductions into a private folder."""
    if len(topic := one_line(request.topic)) > TOPIC_CHARACTERS:
        raise UsageError(
            f"The topic has more than {TOPIC_CHARACTERS:,} characters. Give its title."
        )
    store = open_store(project, contexts)
    person = store.graph.get(request.person, Person)
    profile = Profile(store.graph, person, date.today())
    if not (person.headline or person.summary or person.publications):
        profile.require_facts("an introduction")
    speaker, templates = SpeakerFacts(profile, topic), CareerTemplates(store.context.root)
    versions = introductions(speaker, topic, request.tone)

    values = {"name": person.label, "topic": topic, "tone": request.tone}
    paragraphs = {length: text.split("\n\n") for length, text in versions.items()}
    markdown = templates.render("intro-speaker.md", values | paragraphs, request.template)
    name = "-".join(filter(None, [person.id, slug(topic, only_ascii=True), request.tone]))
    file, parent = f"{person.id}-intro.md", output_folder(store.context, "intros", request.output)
    files = {file: (PRIVATE_HEAD + markdown).encode()}
    untracked = bool(store.ignored(profile.files()))
    folder = write_output(parent, name, digest(topic), files, untracked=untracked)

    warnings = [*templates.warnings, *profile.gaps()]
    if topic and not speaker.is_on_topic:
        warnings.append(f"Nothing in the profile bears on “{topic}”. Try the names of its skills.")
    return IntroResult(versions, folder / file, warnings)
