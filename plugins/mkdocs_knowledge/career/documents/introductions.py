"""Three tones, each a script whose sentences say from which length on they are spoken.

A longer version has every sentence of a shorter one, and at least one more.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from mkdocs_knowledge.career.documents.story import Deed, Story, degree, is_field, said
from mkdocs_knowledge.career.language.grammar import as_office, as_sentence, counted, listed
from mkdocs_knowledge.career.models import Experience, Skill


class Length(IntEnum):
    SHORT = 0
    MEDIUM = 1
    LONG = 2


SHORT, MEDIUM, LONG = Length
Script = Iterator[tuple[Length, str | None]]
_BREAK = (LONG, "\n")
_PRONOUNS = {"she": "her", "he": "his", "they": "their"}


class Voice(NamedTuple):
    """What a speaker is called. Without pronouns in the profile, that is always a name."""

    full: str
    name: str
    pronoun: str
    """Only before a verb in the past, where "they" needs no other form."""
    singular: str
    possessive: str


def introductions(story: Story, topic: str, tone: str) -> dict[str, str]:
    subject = f"“{topic}”" if story.topic_is_a_title else topic
    voice = _voice(story, formal=tone == "academic")
    script = [(length, text) for length, text in _TONES[tone](story, voice, subject) if text]
    return {
        length.name.lower(): _spoken([text for least, text in script if least <= length])
        for length in Length
    }


def _technical(story: Story, voice: Voice, topic: str) -> Script:
    """Tools, years of practice, and what was built."""
    yield LONG, "Let’s meet our next speaker"
    yield SHORT, _identity(story, voice, _practice(story))
    yield MEDIUM, _duty(story, voice)
    yield SHORT, _further_skills(story, voice)
    yield _BREAK
    yield from _deeds(story, voice, story.deeds[:4], MEDIUM, told=2)
    yield LONG, _earlier(story, voice, story.deeds[:4], "worked")
    yield LONG, _projects(story)
    yield LONG, _including("Formal credentials include", story.certifications[:2])
    yield _BREAK
    yield SHORT, f"Today’s talk goes into the details of {topic}" if topic else "Enjoy the talk"
    yield MEDIUM, f"Over to you, {voice.name}"


def _business(story: Story, voice: Voice, topic: str) -> Script:
    """Seniority, responsibility, and results with a number in them."""
    results = sorted(story.deeds, key=lambda deed: not re.search(r"\d", deed.predicate))[:3]
    yield LONG, "It is a great pleasure to introduce our next guest"
    yield SHORT, _identity(story, voice, _seniority(story))
    yield MEDIUM, _duty(story, voice)
    yield LONG, _said(voice.singular, listed(story.summary[:2])) if story.summary else None
    yield _BREAK
    yield from _deeds(story, voice, results, SHORT, told=1)
    yield MEDIUM if results else SHORT, _expertise(story, "Behind that lies expertise in")
    yield MEDIUM, _earlier(story, voice, results, "worked")
    yield LONG, _projects(story)
    yield _BREAK
    promise = f"Today we will hear {voice.possessive} perspective"
    yield SHORT, f"{promise} on {topic}" if topic else promise
    yield MEDIUM, f"Please give a warm welcome to {voice.full}"


def _academic(story: Story, voice: Voice, topic: str) -> Script:
    """Degrees, fields, publications and appointments."""
    degrees = list(map(degree, story.degrees[:3]))
    yield LONG, "Colleagues and guests, it is my privilege to introduce today’s speaker"
    yield SHORT, _identity(story, voice, "".join(f" and holds {each}" for each in degrees[:1]))
    yield LONG, _including(_said(voice.pronoun, "also earned"), degrees[1:])
    yield SHORT, _expertise(story, _said(voice.possessive, "work is concerned with"))
    yield MEDIUM, _including("Publications include", story.publications[:1])
    yield LONG, _including("Further work has appeared as", story.publications[1:3])
    yield _BREAK
    yield from _deeds(story, voice, story.deeds[:2], LONG if story.publications else MEDIUM, told=1)
    yield MEDIUM, _earlier(story, voice, story.deeds[:2], "served")
    yield LONG, _projects(story)
    yield _BREAK
    yield (
        SHORT,
        f"The subject of today’s lecture is {topic}" if topic else "We look forward to the lecture",
    )
    yield MEDIUM, f"Please join me in welcoming {voice.full}"


_TONES: dict[str, Callable[[Story, Voice, str], Script]] = {
    "technical": _technical,
    "business": _business,
    "academic": _academic,
}


def _voice(story: Story, *, formal: bool) -> Voice:
    person = story.person
    is_titled = formal and story.is_doctor and not re.match(r"(?:Dr|Prof)\b", person.label)
    title = "Dr " if is_titled else ""
    name = title + ((person.name.last if formal else person.name.first) or person.label)
    given = re.split(r"\W", (person.pronouns or "").lower())[0]
    pronoun = given if given in _PRONOUNS else name
    singular = name if pronoun == "they" else pronoun
    return Voice(title + person.label, name, pronoun, singular, _PRONOUNS.get(given, f"{name}’s"))


def _identity(story: Story, voice: Voice, more: str = "") -> str:
    if role := story.latest_role:
        verb = "is" if story.is_current(role) else "was most recently"
        return f"{voice.full} {verb} {story.position(role)}{more}"
    if headline := story.person.headline:
        return f"{voice.full} is {as_office(headline)}{more}"
    return f"{voice.full} is today’s speaker{more}"


def _seniority(story: Story) -> str:
    years = int(story.profile.years_in(story.profile.roles))
    industry = f", most recently in {story.industry}" if story.industry else ""
    return f" and brings {counted(years, 'year')} of experience{industry}" if years > 1 else ""


def _duty(story: Story, voice: Voice) -> str | None:
    duty = story.latest_role and story.duty(story.latest_role)
    return f"In that role, {voice.singular} {duty}" if duty else None


def _practice(story: Story) -> str:
    if not story.skills:
        return ""
    years = story.years_with(story.skills[0])
    length = f"{counted(years, 'year')} of " if years > 1 else ""
    return f" and has {length}hands-on experience {_in_or_with(story.skills[:1])}"


def _further_skills(story: Story, voice: Voice) -> str | None:
    others = story.skills[1:4]
    return _said(voice.singular, f"has also worked {_in_or_with(others)}") if others else None


def _in_or_with(skills: Sequence[Skill]) -> str:
    fields = listed([said(skill) for skill in skills if is_field(skill)])
    tools = listed([said(skill) for skill in skills if not is_field(skill)])
    return listed([f"{word} {names}" for word, names in (("in", fields), ("with", tools)) if names])


def _expertise(story: Story, opening: str) -> str | None:
    skills = sorted(story.skills, key=lambda skill: not is_field(skill))
    return _including(opening, list(map(said, skills[:3])))


def _deeds(
    story: Story, voice: Voice, deeds: Sequence[Deed], length: Length, *, told: int
) -> Script:
    """The first `told` are spoken from `length` on, and the rest only in the long version."""
    role = None
    for least, part in ((length, deeds[:told]), (LONG, deeds[told:])):
        for each, group in groupby(part, key=lambda deed: deed.role):
            done = listed([deed.predicate for deed in group])
            if each is role:
                yield least, _said(voice.pronoun, f"also {done}")
            else:
                yield least, f"{_setting(story, each)}, {voice.pronoun} {done}"
            role = each


def _setting(story: Story, role: Experience) -> str:
    latest = story.latest_role
    if role is latest and (place := story.place(role)):
        # After a promotion, the employer alone does not say which role is meant.
        is_only = sum(each.organization == role.organization for each in story.profile.roles) == 1
        return f"At{place.removeprefix(' at')}" if is_only else f"As {as_office(role.title)}"
    if latest and role.organization == latest.organization and not story.is_current(role):
        return f"In an earlier role as {as_office(role.title)}"
    return f"As {story.position(role)}"


def _earlier(story: Story, voice: Voice, told: Sequence[Deed], verb: str) -> str | None:
    named = [story.latest_role, *(deed.role for deed in told)]
    roles = [role for role in story.roles if role not in named and not story.is_current(role)]
    positions = [f"as {story.position(role)}" for role in roles[:2]]
    if voice.pronoun == voice.name:  # It opens enough sentences already.
        return _including("Earlier experience includes work", positions)
    return _including(f"Earlier, {voice.pronoun} {verb}", positions)


def _projects(story: Story) -> str | None:
    names = [project.name for project in story.projects[:3]]
    opening = "Projects along the way include" if names[1:] else "One project along the way is"
    return _including(opening, [f"“{name}”" for name in names])


def _including(opening: str, items: Sequence[str]) -> str | None:
    return f"{opening} {listed(items)}" if items else None


def _said(subject: str, predicate: str) -> str:
    is_pronoun = subject in (*_PRONOUNS, *_PRONOUNS.values())
    return f"{subject.capitalize() if is_pronoun else subject} {predicate}"


def _spoken(texts: Sequence[str]) -> str:
    """A middle paragraph of one sentence joins the first."""
    parts = groupby(texts, key=lambda text: text == _BREAK[1])
    paragraphs = [list(map(as_sentence, part)) for is_break, part in parts if not is_break]
    if len(paragraphs) > 2 and len(paragraphs[1]) == 1:
        paragraphs[0] += paragraphs.pop(1)
    return "\n\n".join(" ".join(" ".join(each).split()) for each in paragraphs)
