"""Relations that the graph implies, but that no file states."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_knowledge.career.graph import Graph
from mkdocs_knowledge.career.index import RelationType
from mkdocs_knowledge.career.language.lexicon import Lexicon
from mkdocs_knowledge.career.models import (
    Certification,
    Experience,
    Person,
    Project,
    Skill,
    Work,
    overlap,
)

KEYS: dict[RelationType, str] = {
    "has_experience": "experiences",
    "has_skill": "skills",
    "worked_on": "projects",
    "holds_certification": "certifications",
    "uses_skill": "skills-used",
    "includes_project": "projects",
}
"""The key of its source's file under which each is written."""


@dataclass(frozen=True)
class Suggestion:
    source: str
    type: RelationType
    target: str
    reason: str

    @property
    def id(self) -> str:
        return f"{self.source}:{self.type}:{self.target}"


def suggestions(graph: Graph) -> list[Suggestion]:
    found = [*_unowned(graph), *_named_skills(graph)]
    for person in graph.all(Person):
        found += [*_shared_skills(graph, person), *_projects_at_work(graph, person)]
    return list({suggestion.id: suggestion for suggestion in found}.values())


def _unowned(graph: Graph) -> Iterator[Suggestion]:
    """No CV shows these. Among many people, only a common employer says whose one may be."""
    people = graph.all(Person)
    staff = defaultdict(list)
    for person in people:
        for employer in {job.organization for job in graph.experiences_of(person)}:
            staff[employer].append(person)
    kinds: dict[RelationType, list[Experience] | list[Project] | list[Certification]] = {
        "has_experience": graph.all(Experience),
        "worked_on": graph.all(Project),
        "holds_certification": graph.all(Certification),
    }
    for relation, entities in kinds.items():
        for entity in (entity for entity in entities if not graph.owners_of(entity)):
            colleagues = staff.get(getattr(entity, "organization", ""))
            for person in colleagues or (people if len(people) <= 2 else ()):
                yield Suggestion(person.id, relation, entity.id, "it belongs to nobody")


def _named_skills(graph: Graph) -> Iterator[Suggestion]:
    names = {skill.id: skill.names for skill in graph.all(Skill)}
    lexicon = Lexicon(names.values())
    skills = {thing: id_ for id_, own in names.items() for thing in lexicon.things_named(own)}
    work: list[Work] = [*graph.all(Experience), *graph.all(Project)]
    for item in work if skills else ():
        texts = filter(None, [item.description, *getattr(item, "achievements", ())])
        things = {thing for text in texts for thing in lexicon.things_in(text)}
        for skill in sorted({skills[t] for t in things if t in skills} - set(item.skills_used)):
            yield Suggestion(item.id, "uses_skill", skill, "its text names the skill")


def _shared_skills(graph: Graph, person: Person) -> Iterator[Suggestion]:
    """What was used in joint work may have been the other's part."""
    held = {skill.id for skill in graph.skills_of(person)}
    work: list[Work] = [*graph.experiences_of(person), *graph.projects_of(person)]
    for item in work:
        for skill in (s for s in item.skills_used if s not in held and graph.find(s, Skill)):
            yield Suggestion(person.id, "has_skill", skill, f"the joint work {item.id} used it")


def _projects_at_work(graph: Graph, person: Person) -> Iterator[Suggestion]:
    jobs = defaultdict(list)
    for job in graph.experiences_of(person):
        jobs[job.organization].append(job)
    for project in graph.projects_of(person):
        candidates = jobs.get(project.organization or "", []) if project.start else []
        if not any(project.id in job.projects for job in candidates):
            during = (job for job in candidates if overlap(job, project))
            if first := next(during, None):
                reason = "they share their organization and their time"
                yield Suggestion(first.id, "includes_project", project.id, reason)
