"""Finds the entity that a CV means, however it spells its name."""

from collections import defaultdict
from datetime import date
from functools import cached_property

from mkdocs_knowledge.career.documents.localization import CvLocale
from mkdocs_knowledge.career.entities.kinds import PRESENT
from mkdocs_knowledge.career.graph import CareerGraph
from mkdocs_knowledge.career.language.grammar import language_code, spoken_name
from mkdocs_knowledge.career.language.lexicon import Key, SkillLexicon
from mkdocs_knowledge.career.models import (
    Entity,
    Experience,
    Language,
    Organization,
    Person,
    Skill,
    in_order,
)
from mkdocs_knowledge.career.resumes.drafts import Values, filled
from mkdocs_knowledge.paths import fold


class EntityMatcher:
    """Looks names up in the graph as it was when the import began."""

    def __init__(self, graph: CareerGraph) -> None:
        self.graph, self._lexicon = graph, SkillLexicon()
        self._own: dict[str, dict[tuple[str, str], list[Entity]]] = {}

    def organization(self, name: str) -> Organization | None:
        """Return the organization of this name. `Acme GmbH` matches `Acme`, but not `Acme AG`."""
        if exact := self.graph.named(name, Organization):
            return exact
        alike = self._organizations.get(fold(spoken_name(name)), [])
        found = [each for each in alike if fold(spoken_name(name)) in (fold(name), fold(each.name))]
        return found[0] if len(found) == 1 else None

    def skill(self, name: str) -> Skill | None:
        synonyms = (
            self._skills.get(skill_key) for skill_key in self._lexicon.keys_of_names([name])
        )
        return self.graph.named(name, Skill) or next(filter(None, synonyms), None)

    def entity(self, kind: str, values: Values, person: Person | None) -> Entity | None:
        """Return the matching entity. Roles, projects and certifications must be the person's."""
        if kind == "skill":
            return self.skill(values["name"])
        if kind == "organization":
            return self.organization(values["name"])
        if person is None:
            return None
        own = self._own_entities(person)
        if kind == "experience":
            return self._role(values, own.get((kind, values["organization"]), []))
        return next(iter(own.get((kind, fold(values["name"])), [])), None)

    def _own_entities(self, person: Person) -> dict[tuple[str, str], list[Entity]]:
        """Group a person's entities by type and name, and their roles by organization."""
        if person.id not in self._own:
            own = self._own[person.id] = defaultdict(list)
            for each in self.graph.entities_of(person):
                name = each.organization if isinstance(each, Experience) else fold(each.label)
                own[each.type, name].append(each)
        return self._own[person.id]

    def _role(self, values: Values, there: list[Entity]) -> Experience | None:
        """Return the role with the same title at the same time, or else with the same dates."""
        start, end = values["start"], None if values.get("end") == PRESENT else values.get("end")
        roles = [each for each in there if isinstance(each, Experience)]
        titled = [role for role in roles if fold(role.title) == fold(values["title"])]
        likeliest = (
            *(role for role in titled if role.start == start),
            *(role for role in titled if in_order(role.start, end) and in_order(start, role.end)),
            *(role for role in roles if role.start == start and role.end in (end, None)),
        )
        return next(iter(likeliest), None)

    @cached_property
    def _organizations(self) -> dict[str, list[Organization]]:
        found: dict[str, list[Organization]] = {}
        for each in self.graph.all(Organization):
            found.setdefault(fold(spoken_name(each.name)), []).append(each)
        return found

    @cached_property
    def _skills(self) -> dict[Key, Skill]:
        skills = reversed(self.graph.all(Skill))
        return {skill_key: s for s in skills for skill_key in self._lexicon.keys_of_names(s.names)}


def new_values(known: Entity, values: Values) -> Values:
    """Return the values that add something, unlike a respelt name or a vaguer date."""
    return _unknown({key: value for key, value in values.items() if key != "name"}, known.as_data())


def as_in_profile(kind: str, values: Values, person: Person) -> Values:
    """Respell a list's item as the profile has it, so that the two are merged."""
    if kind == "language":
        code = language_code(str(values.get("language")))
        alike = [each for each in person.languages if code and language_code(each.language) == code]
        return _language(values, alike[0]) if alike else values
    listed = person.education if kind == "education" else person.publications
    items = [each.as_data() for each in listed]
    for saved in items if values not in items else ():
        names = {key: saved[key] for key in ("institution", "degree", "title") if key in saved}
        if all(fold(str(values.get(key))) == fold(name) for key, name in names.items()):
            return _unknown(values, saved) | names
    return values


def _language(values: Values, saved: Language) -> Values:
    in_english = CvLocale("en", date.today()).fluency
    worded = values | {"language": saved.language}
    if in_english(saved.level) == in_english(str(values.get("level", ""))):
        worded["level"] = saved.level
    return worded


def _unknown(values: Values, saved: Values) -> Values:
    unknown = {key: value for key, value in values.items() if not _repeats(key, value, saved)}
    if isinstance(contact := unknown.get("contact"), dict):
        unknown["contact"] = _unknown(contact, saved.get("contact", {}))
    return filled(unknown)


def _repeats(key: str, value: object, saved: Values) -> bool:
    had, given = (" ".join(str(each).split()) for each in (saved.get(key, ""), value))
    if key in ("linkedin", "website"):
        return had.rstrip("/").endswith(given.rstrip("/"))
    return had.startswith(given) if key in ("start", "end", "date", "expires") else had == given
