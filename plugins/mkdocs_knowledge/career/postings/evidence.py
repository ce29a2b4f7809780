"""Finds where a skill or a phrase occurs in a profile."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from Stemmer import Stemmer  # type: ignore[import-not-found]

from mkdocs_knowledge.career.language.lexicon import (
    Key,
    SkillLexicon,
    sentences_in,
    vocabulary,
    with_broader,
    words_of,
)
from mkdocs_knowledge.career.models import Certification, Person, Skill, Work
from mkdocs_knowledge.career.profiles import Profile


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
