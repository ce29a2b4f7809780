"""How alike the problems of two lessons are, from 0 to 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log, sqrt
from typing import TYPE_CHECKING, NamedTuple

from mkdocs_knowledge.memory.fillers import FILLERS
from mkdocs_knowledge.memory.lessons.lesson import Lesson
from mkdocs_knowledge.text.tokens import stems, terms, words

if TYPE_CHECKING:
    from mkdocs_knowledge.search.embedding.caching import Embedder

# `scripts/benchmark-lessons` measures what these find, on a labelled sample.
_RECURS_IN_MEANING = (0.25, 0.045)
_RECURS_IN_WORDS = (0.07, 0.023)
_CROWD = 150
_REPEATS = 0.4

_COMPARED = 2_000  # Characters of a field. A pasted log says no more after them.
_FILLERS = frozenset(term for word in FILLERS for term in terms(word))
_VERDICTS = """fix fixed fixing solve solved resolve resolved done work works working worked ok okay
    issue problem bug see above below same todo tbd none unknown n na yet already
    behoben erledigt gelöst gefixt repariert siehe oben unten"""


class _Wording(NamedTuple):
    problem: frozenset[str]
    whole: frozenset[str]
    """The stems of the problem and of the solution."""


@dataclass(frozen=True)
class Measure:
    name: str
    row: Callable[[int], Sequence[float]]
    """How alike one of the lessons is to each of them."""
    recurs: float
    """The likeness from which two are taken for the same problem."""


def in_words(lessons: Sequence[Lesson]) -> Measure:
    wordings = list(map(_wording, lessons))
    recurs = _threshold(len(lessons), *_RECURS_IN_WORDS)
    return Measure("keyword", lambda at: [_likeness(wordings[at], w) for w in wordings], recurs)


def in_meaning(lessons: Sequence[Lesson], embedder: "Embedder") -> Measure:
    """Read apart, a problem and its solution tell lessons apart better than read as one text."""
    from mkdocs_knowledge.search.embedding.vectors import unit  # It needs the `ai` extra.

    problems = embedder.vectors(lesson.problem[:_COMPARED] for lesson in lessons)
    solutions = embedder.vectors(_remedy(lesson) for lesson in lessons)
    vectors, recurs = unit(problems + solutions), _threshold(len(lessons), *_RECURS_IN_MEANING)
    return Measure("semantic", lambda at: (vectors @ vectors[at]).tolist(), recurs)


def near_duplicates(lesson: Lesson, others: Sequence[Lesson]) -> list[tuple[Lesson, float]]:
    """By words alone, which takes no model and no time. The closest come first."""
    own = _wording(lesson)
    scored = ((other, _likeness(own, _wording(other))) for other in others)
    return sorted((pair for pair in scored if pair[1] >= _REPEATS), key=lambda pair: -pair[1])


def _threshold(lessons: int, base: float, slope: float) -> float:
    """The more lessons there are, the closer three come by chance, so the more is asked.

    Beyond a crowd it stays, or it would pass the likeness of true paraphrases.
    """
    return base + slope * log(min(lessons, _CROWD) or 1)


def _wording(lesson: Lesson) -> _Wording:
    problem = _stems(lesson.problem[:_COMPARED])
    return _Wording(problem, problem | _stems(_remedy(lesson)))


def _remedy(lesson: Lesson) -> str:
    """A solution such as "Fixed." suits any problem, so the problem is compared in its place."""
    solution = lesson.solution[:_COMPARED]
    return solution if _stems(solution) - _stems(_VERDICTS) else lesson.problem[:_COMPARED]


def _likeness(first: _Wording, second: _Wording) -> float:
    """It depends on these two alone, so it holds among three lessons as among thousands.

    Squared, the problem counts on its own only where it is nearly the same.
    """
    if first.whole.isdisjoint(second.whole):
        return 0
    return max(_cosine(first.whole, second.whole), _cosine(first.problem, second.problem) ** 2)


def _cosine(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / sqrt(len(first) * len(second) or 1)


@lru_cache(maxsize=20_000)
def _stems(text: str) -> frozenset[str]:
    found = {term for word in words(text) for term in terms(word)}
    return frozenset(stems(found - _FILLERS, {}, "en").values())
