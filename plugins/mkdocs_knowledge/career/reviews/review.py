"""All that `knowledge career review` has to say about a graph, or about one person's part of it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import date, timedelta

from mkdocs_knowledge.career.graph import Graph
from mkdocs_knowledge.career.interviews.interview import next_topic
from mkdocs_knowledge.career.interviews.progress import Progress, read_progress
from mkdocs_knowledge.career.interviews.questions import Questions, weights
from mkdocs_knowledge.career.models import Certification, Person, Skill
from mkdocs_knowledge.career.reviews.ranking import Standing, ranked, standing
from mkdocs_knowledge.career.reviews.suggestions import KEYS, Suggestion, suggestions
from mkdocs_knowledge.career.store import Store
from mkdocs_knowledge.career.values import in_order
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import Problem, UsageError

_NOTICE = timedelta(days=90)


@dataclass(frozen=True)
class NextInterview:
    person: str
    topic: str
    unfinished: bool
    weight: int


@dataclass(frozen=True)
class Review:
    profiles: list[Standing]
    ranking: list[Standing]
    interviews: list[NextInterview]
    """The most rewarding first."""
    suggestions: list[Suggestion]
    notices: list[str]
    problems: list[Problem]

    def as_json(self) -> dict[str, object]:
        return {
            "profiles": list(map(vars, self.profiles)),
            "ranking": list(map(vars, self.ranking)),
            "interviews": list(map(asdict, self.interviews)),
            "suggestions": [{"id": each.id, **vars(each)} for each in self.suggestions],
            "notices": self.notices,
            "problems": [problem.as_json() for problem in self.problems],
        }


def review(store: Store, person: str | None, today: date) -> Review:
    graph, progress = store.graph, read_progress(store.home)
    people = [graph.get(person, Person)] if person else graph.all(Person)
    reviewed = [*people, *graph.belongings(people[0])] if person else graph.entities.values()
    ids = sorted({entity.id for entity in reviewed})
    standings = {id_: standing(graph.records[id_], graph, today) for id_ in ids}
    paths = {each.path for each in standings.values()}
    interviews = [_interview(graph, p, progress.get(p.id, Progress()), today) for p in people]
    return Review(
        profiles=[standings[person.id] for person in people],
        ranking=ranked(standings.values()),
        interviews=sorted(filter(None, interviews), key=lambda i: (not i.unfinished, -i.weight)),
        suggestions=[each for each in suggestions(graph) if each.source in standings],
        notices=[notice for id_ in standings for notice in _notices(graph, id_, today)],
        problems=[problem for problem in graph.problems if not person or problem.path in paths],
    )


def accept(store: Store, ids: Sequence[str]) -> list[VaultPath]:
    """Write the suggested relations with these ids, and return the files that changed."""
    with store.writing():
        offered = {suggestion.id: suggestion for suggestion in suggestions(store.graph)}
        if unknown := [id_ for id_ in ids if id_ not in offered]:
            raise UsageError(f"`{unknown[0]}` is not among the suggestions. Run `review` again.")
        for suggestion in (offered[id_] for id_ in ids):
            store.update(suggestion.source, {KEYS[suggestion.type]: [suggestion.target]})
    return list(dict.fromkeys(store.written))


def _interview(graph: Graph, person: Person, done: Progress, today: date) -> NextInterview | None:
    questions = Questions(graph, person.id, today).open(set(done.skipped))
    topic = next_topic(questions, done)
    found = NextInterview(person.id, topic, bool(done.unfinished), weights(questions)[topic])
    return found if found.unfinished or found.weight else None


def _notices(graph: Graph, entity_id: str, today: date) -> Iterator[str]:
    entity = graph.entities[entity_id]
    if isinstance(entity, Certification) and not in_order(str(today + _NOTICE), entity.expires):
        verb = "expires" if in_order(str(today), entity.expires) else "expired"
        yield f"The certification {entity.id} {verb} in {entity.expires}."
    if isinstance(entity, Skill) and len(holders := graph.holders_of(entity)) > 1:
        unrated = [id_ for id_ in holders if entity.id not in graph.get(id_, Person).skill_levels]
        if (entity.level or entity.years) and len(unrated) == len(holders):
            yield (
                f"Several people have the skill {entity.id}, so no CV shows the level in its file. "
                "Put it under `skill-levels` in its owner's profile."
            )
