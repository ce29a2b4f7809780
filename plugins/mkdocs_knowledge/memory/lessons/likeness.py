"""How alike the problems of two lessons are, from 0 to 1."""

from functools import lru_cache
from math import sqrt

from mkdocs_knowledge.memory.lessons.lesson import Lesson
from mkdocs_knowledge.search.analyser import terms, words
from mkdocs_knowledge.search.stems import stems

_COMPARED = 2_000  # Characters of a field. A pasted log says no more after them.
_FILLERS = frozenset(
    """a about after again all also always an and any are as at be because been before being but
    by can could did do does each every for from get got had has have how i if in instead into is
    it its just kept made make more never no not now of off on once one only or our out over s
    should so some still t than that the their them then there these they this to too until up us
    use used using was we were what when where which while who will with without would you
    aber als am auf aus bei beim bis das dass dem den der des die ein eine einem einen einer es
    fur fuer hat im ist mit nach nicht noch nur oder sich sie sind und vom von vor war weil wenn
    werden wir wird wurde wurden zu zum zur""".split()
)


def by_words(first: Lesson, second: Lesson) -> float:
    """The cosine of their sets of stems. It depends on these two alone, however few there are."""
    own, other = _stems(first.problem, first.solution), _stems(second.problem, second.solution)
    return len(own & other) / sqrt(len(own) * len(other)) if own and other else 0


@lru_cache(maxsize=20_000)
def _stems(*fields: str) -> frozenset[str]:
    found = {term for field in fields for word in words(field[:_COMPARED]) for term in terms(word)}
    return frozenset(stems(found - _FILLERS, {}, "en").values())
