"""Where in a profile a thing or a phrase occurs."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from Stemmer import Stemmer  # type: ignore[import-not-found]

from mkdocs_knowledge.career.language.lexicon import Lexicon, vocabulary, with_broader
from mkdocs_knowledge.career.language.words import Key, sentences_in, words_of
from mkdocs_knowledge.career.models import Certification, Person, Skill, Work
from mkdocs_knowledge.career.profiles import Profile


class Trace(NamedTuple):
    entity: Person | Work | Skill | Certification
    text: str = ""
    """The words that show it. None for work that lists it among its skills."""


def lexicon_for(*profiles: Profile) -> Lexicon:
    return Lexicon(skill.names for profile in profiles for skill in profile.skills.values())


class Evidence:
    def __init__(self, profile: Profile, lexicon: Lexicon, language: str) -> None:
        self.profile, self.lexicon = profile, lexicon
        self._stemmer = Stemmer(language)

    def of_thing(self, thing: Key) -> list[Trace]:
        return self._by_thing.get(thing, [])

    def of_phrase(self, phrase: str) -> list[Trace]:
        wanted = self.stems(phrase)
        return [trace for trace, stems in self._stemmed if wanted.strip() and wanted in stems]

    def things_of(self, skill: Skill) -> set[Key]:
        return with_broader(self.lexicon.things_named(skill.names))

    def things_in(self, text: str) -> set[Key]:
        return with_broader(self.lexicon.things_in(text))

    def stems(self, text: str) -> str:
        """With a space on either side of each, so that `in` finds whole words."""
        fillers = vocabulary().fillers
        keys = [
            word.key for word in words_of(text) if word.key not in fillers or word.text.isupper()
        ]
        return f" {' '.join(self._stemmer.stemWords(keys))} "

    @cached_property
    def _by_thing(self) -> dict[Key, list[Trace]]:
        profile, found = self.profile, defaultdict(list)
        things = {id_: self.things_of(skill) for id_, skill in profile.skills.items()}
        listed = [(Trace(skill), things[id_]) for id_, skill in profile.skills.items()]
        works: list[Work] = [*profile.roles, *profile.projects]
        listed += [(Trace(w), things[skill.id]) for w in works for skill in profile.skills_in(w)]
        listed += [
            (Trace(c), things.get(s, set())) for c in profile.certifications for s in c.skills
        ]
        for trace, shown in [*listed, *((t, self.things_in(t.text)) for t in self._texts)]:
            for thing in shown:
                found[thing].append(trace)
        return found

    @cached_property
    def _stemmed(self) -> list[tuple[Trace, str]]:
        skills = self.profile.skills.values()
        named = [(Trace(skill), self.stems(name)) for skill in skills for name in skill.names]
        return named + [(trace, self.stems(trace.text)) for trace in self._texts]

    @cached_property
    def _texts(self) -> list[Trace]:
        return [trace for trace in self._own_words() if trace.text]

    def _own_words(self) -> Iterator[Trace]:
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
            yield from (Trace(role, text) for text in texts)
        for project in profile.projects:
            if len(project.persons) < 2:  # Its description cannot say who did what.
                yield from (
                    Trace(project, t) for t in (project.name, *sentences_in(project.description))
                )
        yield from (Trace(each, each.name) for each in profile.certifications)
        titles = [publication.title for publication in person.publications]
        about = (person.headline or "", *sentences_in(person.summary), *titles)
        yield from (Trace(person, text) for text in about)
