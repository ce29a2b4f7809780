"""One person's view of the graph, from which every document is made."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from mkdocs_knowledge.career.graph import CareerGraph, references
from mkdocs_knowledge.career.models import (
    Certification,
    Education,
    Experience,
    Organization,
    Person,
    Proficiency,
    ProjectEntity,
    PublishedWork,
    Skill,
    Work,
    in_order,
)
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import UsageError


@dataclass(frozen=True)
class Profile:
    """The facts of one person, and of nobody else."""

    graph: CareerGraph
    person: Person
    today: date

    @cached_property
    def roles(self) -> list[Experience]:
        return self.graph.experiences_of(self.person)

    @cached_property
    def projects(self) -> list[ProjectEntity]:
        return self.graph.projects_of(self.person)

    @cached_property
    def skills(self) -> dict[str, Skill]:
        return {skill.id: skill for skill in self.graph.skills_of(self.person)}

    @cached_property
    def certifications(self) -> list[Certification]:
        found = self.graph.certifications_of(self.person)
        return [each for each in found if each.person in (None, self.person.id)]

    @cached_property
    def publications(self) -> list[PublishedWork]:
        """The person's publications, latest first."""
        return sorted(self.person.publications, key=lambda each: each.date or "", reverse=True)

    def skills_in(self, work: Work) -> list[Skill]:
        """Return the person's own skills among those that a piece of work lists."""
        return [
            self.skills[each] for each in dict.fromkeys(work.skills_used) if each in self.skills
        ]

    def proficiency(self, skill: Skill) -> Proficiency:
        return self.graph.proficiency(self.person, skill)

    def organization(self, work: Work) -> Organization | None:
        return self.graph.find(work.organization, Organization)

    def employer(self, work: Work) -> str:
        return organization.name if (organization := self.organization(work)) else ""

    def has_passed(self, end: str | None) -> bool:
        return not in_order(self.today.isoformat(), end)

    def has_begun(self, start: str | None) -> bool:
        return in_order(start, self.today.isoformat())

    def has_finished(self, education: Education) -> bool:
        """Whether an education has ended. One without dates counts as finished."""
        return self.has_passed(education.end) or not (education.start or education.end)

    def years_in(self, works: Iterable[Work]) -> float:
        """Return the years that the work covers. Overlapping months count once."""
        return len({month for work in works for month in self._months(work)}) / 12

    def require_facts(self, document: str) -> None:
        if not (self.roles or self.skills or self.projects or self.person.education):
            lead = f"{self.person.label} has no experience, skill, project or education yet"
            commands = f"`knowledge career interview {self.person.id}` or `knowledge career import`"
            cause = f"{lead}, and {document} needs at least one. Add them with {commands}."
            raise UsageError("\n".join([cause, *self.gaps()]))

    def gaps(self) -> Iterator[str]:
        """Yield the problems that keep facts out. A file with mistakes might be this person's."""
        entities: list[Person | Work] = [self.person, *self.roles, *self.projects]
        for entity in entities:
            yield from map(str, self.graph.broken_references(entity))
        unusable = (record for record in self.graph.files if not record.entity)
        yield from (str(problem) for record in unusable for problem in record.problems[:1])

    def files(self) -> list[VaultPath]:
        """Return every file that a document for this person can quote, or name in its gaps."""
        graph = self.graph
        entities = [self.person, *graph.entities_of(self.person)]
        named = [r.target for each in entities for r in references(each) if r.type != "person"]
        ids = {*named, *(each.id for each in entities)}
        parents = {each.id: each.parent for each in graph.all(Organization) if each.parent}
        while more := {parents[id_] for id_ in ids & parents.keys()} - ids:
            ids |= more
        return [record.path for record in graph.files if record.id in ids or not record.entity]

    def _months(self, work: Work) -> range:
        """Return the months of a period. A bare year stands for its middle."""
        if not work.start:
            return range(0)
        now = self.today.year * 12 + self.today.month
        return range(_month(work.start, 7), min(_month(work.end, 6) + 1, now) if work.end else now)


def _month(day: str, otherwise: int) -> int:
    return int(day[:4]) * 12 + int(day[5:7] or otherwise)
