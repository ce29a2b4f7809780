"""A posting held against one person or a tandem: the verdicts, and the report of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from mkdocs_knowledge.career.language.lexicon import Lexicon
from mkdocs_knowledge.career.language.pieces import Kind
from mkdocs_knowledge.career.postings.evidence import Evidence
from mkdocs_knowledge.career.postings.matching import Status, is_telling, judge
from mkdocs_knowledge.career.postings.needs import Need, needs_of
from mkdocs_knowledge.career.postings.posting import Posting, Requirement
from mkdocs_knowledge.career.postings.relevance import Relevance
from mkdocs_knowledge.career.profiles import Profile

_REQUIRED, _OPTIONAL, _MENTIONED = 4, 2, 1


class Fit:
    def __init__(self, posting: Posting, profiles: Sequence[Profile], lexicon: Lexicon) -> None:
        self._posting, self._lexicon = posting, lexicon
        self._people = {p.person.id: Evidence(p, lexicon, posting.language) for p in profiles}
        self._needs = {each: needs_of(each.text, lexicon) for each in posting.requirements}

    def relevance(self, profile: Profile) -> Relevance:
        return Relevance(self._people[profile.person.id], self._weights)

    @cached_property
    def requirements(self) -> list[dict[str, Any]]:
        """In the posting's order, as `--json` and the report show them."""
        return list(map(self._judged, self._needs))

    def summary(self) -> Iterator[str]:
        for label, optional in (("Required", False), ("Nice to have", True)):
            counts = Counter(r["status"] for r in self.requirements if r["optional"] == optional)
            parts = [f"{counts[str(status)]} {status!s}" for status in reversed(Status)]
            if counts:
                yield f"{label}: {', '.join(parts)}."

    @cached_property
    def _weights(self) -> Counter[Need]:
        weights: Counter[Need] = Counter()
        for requirement, choices in self._needs.items():
            for need in (need for choice in choices for need in choice if not need.degree):
                if is_telling(need) or len(choices) == 1:
                    weights[need] += _OPTIONAL if requirement.optional else _REQUIRED
        texts = (self._posting.title, *self._posting.tasks)
        for thing in {thing for text in texts for thing in self._lexicon.things_in(text)}:
            weights[Need(Kind.THING, "", thing)] += _MENTIONED
        return weights

    def _judged(self, requirement: Requirement) -> dict[str, Any]:
        choices = self._needs[requirement]
        verdict = judge(choices, list(self._people.values()))
        judged = {
            "text": requirement.text,
            "optional": requirement.optional,
            "status": str(verdict.status),
            "evidence": [proof._asdict() for proof in verdict.proofs],
            "missing": list(verdict.gaps),
        }
        if len(self._people) > 1:
            alone = {id_: judge(choices, [each]).status for id_, each in self._people.items()}
            judged["partners"] = {id_: str(status) for id_, status in alone.items()}
        return judged
