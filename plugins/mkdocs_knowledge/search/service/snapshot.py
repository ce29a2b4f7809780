"""One state of a vault, open for questions. Each part is loaded when it is first needed."""

import json
from collections.abc import Callable, Mapping, Set
from functools import cached_property
from typing import TYPE_CHECKING

from mkdocs_knowledge.search.searcher import Searcher
from mkdocs_knowledge.search.service import cards
from mkdocs_knowledge.search.service.cards import Card
from mkdocs_knowledge.search.service.conditions import Conditions
from mkdocs_knowledge.search.service.neighbours import Neighbours

if TYPE_CHECKING:
    from mkdocs_knowledge.search.embedding.caching import Embedder
    from mkdocs_knowledge.search.service.meanings import Meanings, Section

_Properties = Mapping[str, tuple[str, Mapping[str, list[str]]]]


class Snapshot:
    def __init__(
        self, read: Callable[[str], bytes], embedder: Callable[[], "Embedder"], *, whole: bool
    ) -> None:
        """It is `whole` if it has the private notes too."""
        self._read, self._embedder, self._whole = read, embedder, whole
        self.searcher = Searcher(read)

    def card(self, path: str) -> Card:
        return Card(*json.loads(self._read(cards.CARDS + path)))

    @cached_property
    def paths(self) -> list[str]:
        """By the notes' numbers in the index. Each standalone section has one too."""
        paths: list[str] = json.loads(self._read(cards.PATHS))
        return paths

    @cached_property
    def links(self) -> Mapping[str, list[str]]:
        links: dict[str, list[str]] = json.loads(self._read(cards.LINKS))
        return links

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.links)

    def meeting(self, conditions: Conditions) -> Set[int]:
        paths = set(self.paths) if conditions.paths is None else conditions.paths
        if conditions.concern_properties:
            paths = {
                path for path, facts in self._properties.items() if conditions.hold(*facts)
            } & paths
        return {note for note, path in enumerate(self.paths) if path in paths}

    @cached_property
    def meanings(self) -> "Meanings":
        embedder = self._embedder()  # First, since it knows whether the extra is installed.
        from mkdocs_knowledge.search.service.meanings import Meanings

        return Meanings(self._sections, embedder, whole=self._whole)

    def backlog(self) -> int:
        """How many characters the model must read before it can answer."""
        if "meanings" in vars(self):
            return 0
        return self._embedder().backlog([section.text for section in self._sections])

    @cached_property
    def _sections(self) -> list["Section"]:
        from mkdocs_knowledge.search.service.meanings import sections_of

        return sections_of(self.searcher.index)

    @cached_property
    def _properties(self) -> _Properties:
        properties: _Properties = json.loads(self._read(cards.PROPERTIES))
        return properties
