"""How much each fact of a profile has to do with a posting or a topic."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from mkdocs_knowledge.career.models import Entity
from mkdocs_knowledge.career.postings.evidence import Evidence
from mkdocs_knowledge.career.postings.matching import traces_of
from mkdocs_knowledge.career.postings.needs import Need

_Fact = TypeVar("_Fact")


class Relevance:
    def __init__(self, evidence: Evidence, weights: Mapping[Need, int]) -> None:
        self._entities: Counter[str] = Counter()
        self._texts: Counter[str] = Counter()
        for need, weight in weights.items():
            traces = traces_of(need, evidence)
            self._entities.update(dict.fromkeys((trace.entity.id for trace in traces), weight))
            self._texts.update(dict.fromkeys((trace.text for trace in traces), weight))

    def of(self, entity: Entity) -> int:
        return self._entities[entity.id]

    def of_text(self, text: str) -> int:
        """Of one of the profile's own sentences, such as an achievement."""
        return self._texts[text]


def ranked(facts: Iterable[_Fact], weight: Callable[[_Fact], int]) -> list[_Fact]:
    """Those of one weight keep their order."""
    return sorted(facts, key=weight, reverse=True)
