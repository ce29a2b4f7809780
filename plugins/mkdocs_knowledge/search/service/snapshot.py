"""One state of a vault, open for questions. Each part is loaded when it is first needed."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from functools import cached_property
from math import log, sqrt
from typing import TYPE_CHECKING, NamedTuple

from mkdocs_knowledge.search.searcher import Searcher
from mkdocs_knowledge.search.service.conditions import Conditions
from mkdocs_knowledge.workspace import Audience, Workspace

if TYPE_CHECKING:
    from mkdocs_knowledge.search.embedding.embedder import Embedder
    from mkdocs_knowledge.search.service.semantic import IndexedSection, VectorIndex


_HUB_DEGREE = 200
"""A note with more neighbours than this, such as an index, makes none of them alike."""


PATHS = "index/paths"
"""Of the index's entries, in its order."""
LINKS = "links"
"""For every note, the notes that it leads to."""
PROPERTIES = "properties"
"""For every note, its date and the values of its properties."""
CARDS = "index/cards/"

_Properties = Mapping[str, tuple[str, Mapping[str, list[str]]]]


class LinkProximity:
    def __init__(self, links: Mapping[str, Sequence[str]]) -> None:
        self._neighbours: dict[str, set[str]] = defaultdict(set)
        for source, targets in links.items():
            for target in targets:
                self._neighbours[source].add(target)
                self._neighbours[target].add(source)

    def scores(self, path: str) -> Mapping[str, float]:
        """Up to 1: a half for a link either way, and the rest for neighbours in common."""
        own = self._neighbours.get(path, set())
        shared: dict[str, float] = defaultdict(float)
        for neighbour in sorted(own):
            around = self._neighbours[neighbour]
            for other in around - {path} if len(around) <= _HUB_DEGREE else ():
                shared[other] += 1 / log(len(around)) / sqrt(len(self._neighbours[other]))
        most = max([1, *shared.values()])
        linked = {other for other in own if len(self._neighbours[other]) <= _HUB_DEGREE}
        return {o: (shared.get(o, 0) / most + (o in linked)) / 2 for o in linked | shared.keys()}


class NoteCard(NamedTuple):
    """Under `CARDS` and the note's path."""

    title: str
    url: str | None
    summary: str
    private: bool


class IndexCache:
    """The files that `tables` makes, each when it is first asked for."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._cache = workspace, workspace.cache("search")
        self._version = ""
        self._built: dict[str, bytes] = {}

    def read(self, name: str) -> bytes:
        """Raises KeyError if the file has left the cache, and the vault no longer gives it."""
        workspace, version = self._workspace, self._workspace.version
        if version != self._version:
            self._version, self._built = version, {}
            if self._cache.read(version) is None:
                self._cache.update({version: b""})
        if (content := self._built.get(name) or self._cache.read(version + name)) is not None:
            return content
        # This loads the parsers, which a fresh cache does without.
        from mkdocs_knowledge.search.service.tables import build_files

        if workspace.audience is Audience.PUBLIC:
            workspace.publication.refuse_leaks()
        files = build_files(name, workspace)
        self._built |= files
        self._cache.add({version + name: content for name, content in files.items()})
        return files[name]


class Snapshot:
    def __init__(
        self, read: Callable[[str], bytes], embedder: Callable[[], "Embedder"], *, has_private: bool
    ) -> None:
        """It is `whole` if it has the private notes too."""
        self._read, self._embedder, self._has_private = read, embedder, has_private
        self.searcher = Searcher(read)

    def card(self, path: str) -> NoteCard:
        return NoteCard(*json.loads(self._read(CARDS + path)))

    @cached_property
    def paths(self) -> list[str]:
        """By the notes' numbers in the index. Each standalone section has one too."""
        paths: list[str] = json.loads(self._read(PATHS))
        return paths

    @cached_property
    def links(self) -> Mapping[str, list[str]]:
        links: dict[str, list[str]] = json.loads(self._read(LINKS))
        return links

    @cached_property
    def link_proximity(self) -> LinkProximity:
        return LinkProximity(self.links)

    def matching(self, conditions: Conditions) -> Set[int]:
        paths = set(self.paths) if conditions.paths is None else conditions.paths
        if conditions.need_properties:
            paths = {
                path
                for path, properties in self._properties.items()
                if conditions.match(*properties)
            } & paths
        return {note for note, path in enumerate(self.paths) if path in paths}

    @cached_property
    def vectors(self) -> "VectorIndex":
        embedder = self._embedder()  # First, since it knows whether the extra is installed.
        from mkdocs_knowledge.search.service.semantic import VectorIndex

        return VectorIndex(self._sections, embedder, prune=self._has_private)

    def backlog(self) -> int:
        """How many characters the model must read before it can answer."""
        if "vectors" in vars(self):
            return 0
        return self._embedder().backlog([section.text for section in self._sections])

    @cached_property
    def _sections(self) -> list["IndexedSection"]:
        from mkdocs_knowledge.search.service.semantic import sections_of

        return sections_of(self.searcher.index)

    @cached_property
    def _properties(self) -> _Properties:
        properties: _Properties = json.loads(self._read(PROPERTIES))
        return properties
