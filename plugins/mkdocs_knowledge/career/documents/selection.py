"""Chooses and orders the facts of a CV, and leaves out the least relevant until it fits."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec

from mkdocs_knowledge.career.facts import Fact
from mkdocs_knowledge.career.postings.matching import SKILL_SCORE, Verdict

_SELECTABLE = ("skill", "experience", "project", "statement", "certification", "publication")


class CvPlan(msgspec.Struct, forbid_unknown_fields=True):
    """An agent's own summary, choice of facts and verdicts."""

    summary: str = ""
    facts: list[str] = []
    requirements: list[Verdict] = []


class Selection(NamedTuple):
    """One person's facts that a CV shows."""

    order: dict[str, int]
    """Each one's position, by its id."""
    relevant: set[str]


class Selector:
    """Ranks the facts of one CV, which may be that of two people."""

    def __init__(
        self, facts: Sequence[Fact], scores: dict[str, Counter[str]], chosen: Sequence[str]
    ) -> None:
        """`scores` are by person, and `chosen` holds the ids of a plan, if there is one."""
        self._all = [fact for fact in facts if fact.type in _SELECTABLE and fact.person in scores]
        self._chosen = {id_: at for at, id_ in enumerate(dict.fromkeys(_with_entities(chosen)))}
        self._scores: Counter[tuple[str, str]] = Counter()
        for fact in self._all:
            # A role or a project is as relevant as its best statement.
            for id_ in (fact.id, fact.entity):
                own = scores[fact.person][fact.id]
                self._scores[fact.person, id_] = max(self._scores[fact.person, id_], own)
        offered = [fact for fact in self._all if fact.id in self._chosen or not chosen]
        self._shown = sorted(offered, key=self._position)
        self._by_priority = self._prioritised()

    def fitted(self, fits: Callable[[int], bool]) -> int:
        """Return how many facts there is room for."""
        if fits(total := len(self._shown)):
            return total
        return max(bisect_left(range(total), True, key=lambda count: not fits(count)) - 1, 0)

    def selection(self, person: str, count: int) -> Selection:
        kept = {fact.id for fact in self._by_priority[:count] if fact.person == person}
        own = [fact for fact in self._shown if fact.person == person and fact.id in kept]
        relevant = {fact.id for fact in own if self._chosen or self._score(fact) >= SKILL_SCORE}
        return Selection({fact.id: at for at, fact in enumerate(own)}, relevant)

    def left_out(self, count: int) -> list[tuple[Fact, str]]:
        """Return the facts that are not shown, each with the reason."""
        kept = {(fact.person, fact.id) for fact in self._by_priority[:count]}
        return [
            (fact, "no room" if fact.id in self._chosen or not self._chosen else "not chosen")
            for fact in self._all
            if (fact.person, fact.id) not in kept
        ]

    def _score(self, fact: Fact) -> int:
        return self._scores[fact.person, fact.id]

    def _position(self, fact: Fact) -> int:
        """Return a key for sorting. Roles keep their order in time, unless a plan gives another."""
        if self._chosen:
            return self._chosen[fact.id]
        return 0 if fact.type == "experience" else -self._score(fact)

    def _prioritised(self) -> list[Fact]:
        """Return the roles, then the skills and each role's best statement, and then the rest.

        Among equals, every entity's first statement comes before any second one.
        """
        roles = {fact.id for fact in self._shown if fact.type == "experience"}
        seen: Counter[tuple[str, str]] = Counter()
        keys = {}
        for fact in self._shown:
            group = fact.person, fact.entity if fact.type == "statement" else fact.type
            seen[group] += 1
            is_best = fact.type == "statement" and fact.entity in roles and seen[group] == 1
            tier = 0 if fact.id in roles else 1 if is_best or fact.type == "skill" else 2
            turn = 0 if fact.type == "project" else seen[group]
            keys[fact.person, fact.id] = tier, 0 if self._chosen else -self._score(fact), turn
        return sorted(self._shown, key=lambda fact: keys[fact.person, fact.id])


def _with_entities(ids: Sequence[str]) -> list[str]:
    """Put before each statement the entity that it belongs to."""
    return [each for id_ in ids for each in (id_.partition("#")[0], id_)]
