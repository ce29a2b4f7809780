"""Which notes are close in the graph of links."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log, sqrt

_CROWD = 200
"""A note with more neighbours than this, such as an index, makes none of them alike."""


class Neighbours:
    def __init__(self, links: Mapping[str, Sequence[str]]) -> None:
        self._of: dict[str, set[str]] = defaultdict(set)
        for source, targets in links.items():
            for target in targets:
                self._of[source].add(target)
                self._of[target].add(source)

    def closeness(self, path: str) -> Mapping[str, float]:
        """Up to 1: a half for a link either way, and the rest for neighbours in common."""
        own = self._of.get(path, set())
        shared: dict[str, float] = defaultdict(float)
        for bridge in sorted(own):
            around = self._of[bridge]
            for other in around - {path} if len(around) <= _CROWD else ():
                shared[other] += 1 / log(len(around)) / sqrt(len(self._of[other]))
        most = max([1, *shared.values()])
        linked = {other for other in own if len(self._of[other]) <= _CROWD}
        return {o: (shared.get(o, 0) / most + (o in linked)) / 2 for o in linked | shared.keys()}
