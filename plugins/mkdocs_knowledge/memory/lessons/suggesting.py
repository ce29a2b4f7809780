"""Finds the problems that keep coming back, and have no pattern yet."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from mkdocs_knowledge.memory.lessons.lesson import Lesson
from mkdocs_knowledge.memory.lessons.library import Library, named
from mkdocs_knowledge.memory.lessons.likeness import Measure, in_meaning, in_words
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.search.embedding.embedder import is_ready, open_embedder

RECURRING = 3
MOST_COMPARED = 2_000
"""The newest. Each is compared with each other."""

_Scores = Sequence[Sequence[float]]


@dataclass(frozen=True)
class Suggestion:
    category: str
    likeness: float
    """The mean, over all pairs of its lessons."""
    lessons: tuple[Lesson, ...]
    """The most typical first."""


@dataclass(frozen=True)
class Suggestions:
    mode: str
    """`semantic` or `keyword`: how the lessons were compared."""
    compared: int
    groups: tuple[Suggestion, ...]


def suggest(
    library: Library,
    project: Project,
    contexts: Sequence[str] = (),
    *,
    mode: str | None = None,
    least: int = RECURRING,
) -> Suggestions:
    """Without a mode, by meaning if that needs no download. `contexts` choose the model's cache."""
    lessons = _without_pattern(library)[:MOST_COMPARED]
    if mode == "semantic" or (not mode and is_ready(project)):
        measure = in_meaning(lessons, open_embedder(project, contexts))
    else:
        measure = in_words(lessons)
    return Suggestions(measure.name, len(lessons), recurring(lessons, measure, least))


def recurring(
    lessons: Sequence[Lesson], measure: Measure, least: int = RECURRING
) -> tuple[Suggestion, ...]:
    """The closest groups first."""
    scores = [array("f", measure.row(number)) for number in range(len(lessons))]
    groups = (group for group in _groups(scores, measure.recurs) if len(group) >= least)
    found = (_suggestion(group, lessons, scores) for group in groups)
    return tuple(sorted(found, key=lambda each: (-each.likeness, -len(each.lessons))))


def usual_category(lessons: Sequence[Lesson]) -> str:
    counts = Counter(lesson.category for lesson in lessons if lesson.category)
    return max(counts, key=counts.__getitem__, default="")


def _without_pattern(library: Library) -> list[Lesson]:
    lessons, patterns = library.lessons(), library.patterns()
    names = {name for pattern in patterns for name in pattern.related}
    promoted = {lesson.id for name in names for lesson in named(name, lessons)}
    return [
        lesson
        for lesson in lessons
        if lesson.id not in promoted and not any(named(name, patterns) for name in lesson.related)
    ]


def _groups(scores: _Scores, threshold: float) -> list[list[int]]:
    """Average linkage, by a chain of nearest neighbours, which takes quadratic time.

    A lesson must be like a group as a whole, so that no chain of look-alikes joins two problems.
    """
    members = {number: [number] for number in range(len(scores))}
    between = [array("f", row) for row in scores]
    finished, chain = [], list[int]()
    while members:
        chain = chain or [next(iter(members))]
        last, before = chain[-1], chain[-2:-1]
        others = (number for number in (*before, *members) if number != last)
        nearest = max(others, key=between[last].__getitem__, default=None)
        if nearest is None or between[last][nearest] < threshold:
            finished.append(members.pop(chain.pop()))
        elif nearest in before:
            _merge(members, between, chain.pop(), chain.pop())
        else:
            chain.append(nearest)
    return finished


def _merge(
    members: dict[int, list[int]], between: list["array[float]"], gone: int, kept: int
) -> None:
    share = len(members[kept]) / (len(members[kept]) + len(members[gone]))
    members[kept] += members.pop(gone)
    for other in members:
        mean = share * between[kept][other] + (1 - share) * between[gone][other]
        between[kept][other] = between[other][kept] = mean


def _suggestion(group: list[int], lessons: Sequence[Lesson], scores: _Scores) -> Suggestion:
    typical = sorted(group, key=lambda own: (-sum(scores[own][other] for other in group), own))
    chosen = tuple(lessons[number] for number in typical)
    likeness = fmean(scores[first][second] for first, second in combinations(group, 2))
    return Suggestion(usual_category(chosen), round(likeness, 2), chosen)
