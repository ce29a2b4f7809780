"""The vector index over a store that a team shares. It needs the `postgres` extra.

The server finds candidates, and scores them exactly. A row counts only if this vault has its text.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from statistics import median
from typing import NamedTuple

import numpy as np

from mkdocs_knowledge.search.embedding.embedder import (
    Embedder,
    EmbeddingInput,
    Vectors,
    embedding_progress,
    stacked,
    unit_length,
)
from mkdocs_knowledge.search.embedding.postgres import CANDIDATES, EXACT_ROWS, Database, VectorTable
from mkdocs_knowledge.search.service.semantic import IndexedSection, Similarities, VectorIndex
from mkdocs_knowledge.search.snippets import Snippet
from mkdocs_knowledge.storage.cache import Cache, digest
from mkdocs_knowledge.workspace import Audience, Workspace

_SAMPLE = 1_000
"""The sections from which the median cosine of a large vault is estimated."""


class _Replica:
    """Keeps a table supplied with the vectors of this vault's texts."""

    def __init__(self, table: VectorTable, texts: Iterable[EmbeddingInput], held: Cache) -> None:
        self.table, self._held = table, held
        self.texts = {digest(*text): text for text in texts}
        self._deletions: int | None = None

    def missing(self) -> list[EmbeddingInput]:
        if self._deletions == self.table.deletions():
            return []
        return [self.texts[key] for key in self.table.missing(list(self.texts))]

    def sync(self, embedder: Embedder) -> None:
        """Delete what this vault no longer has, and add what is missing.

        Another clone may still have a deleted text. It sees the deletion, and stores that again.
        """
        if self._deletions is None:
            if stale := set((self._held.read("keys") or b"").decode().split()) - self.texts.keys():
                self.table.delete(stale)
            self._held.add({"keys": " ".join(self.texts).encode()})
        if (deletions := self.table.deletions()) == self._deletions:
            return
        missing = self.table.missing(list(self.texts))
        with embedding_progress(len(missing)) as advance:
            self.table.fill(
                missing, lambda keys: embedder.embed_unsaved([self.texts[k] for k in keys]), advance
            )
        self.table.create_index()
        self._deletions = deletions


class _LocalTable:
    """Answers as a `VectorTable` does, for the private texts that stay on this machine."""

    def __init__(self, texts: Sequence[EmbeddingInput], embedder: Embedder, *, prune: bool) -> None:
        embedded = zip(texts, embedder.embed(texts, prune=prune), strict=True)
        self.rows = {digest(*text): (each.starts, stacked([each])) for text, each in embedded}

    def nearest(self, vector: Vectors, count: int) -> list[str]:
        rows = sorted(self.best_chunks(vector, list(self.rows)), key=lambda row: -row[1])
        return [key for key, *_ in rows[:count]]

    def best_chunks(self, vector: Vectors, keys: list[str]) -> Iterator[tuple[str, float, int]]:
        for key in keys:
            starts, chunks = self.rows[key]
            cosines = chunks @ vector
            yield key, float(cosines.max()), starts[cosines.argmax()]

    def sums(self, keys: list[str]) -> Iterator[tuple[str, Vectors]]:
        return ((key, self.rows[key][1].sum(axis=0)) for key in keys)


class _Match(NamedTuple):
    cosine: float
    start: int
    section: IndexedSection


class SharedIndex(VectorIndex):
    """Has the vectors of published text on the server, and those of private text if allowed."""

    def __init__(
        self,
        sections: Sequence[IndexedSection],
        embedder: Embedder,
        workspace: Workspace,
        published: Set[EmbeddingInput],
    ) -> None:
        """`published` is what the public view of the vault holds. All other text is private."""
        self._embedder, self._width, store = embedder, embedder.width(), embedder.settings.shared
        self._sections: dict[int, list[tuple[str, IndexedSection]]] = defaultdict(list)
        self._notes: dict[str, list[int]] = defaultdict(list)
        for section in sections:
            self._sections[section.note].append((key := digest(*section.text), section))
            self._notes[key].append(section.note)
        database, project = Database(store.url or ""), workspace.project
        space = [embedder.fingerprint(), *(workspace.scope.chosen or workspace.scope.contexts)]

        def replica(audience: Audience, texts: Iterable[EmbeddingInput]) -> _Replica:
            table = VectorTable(database, audience, space, self._width)
            return _Replica(table, texts, Cache("stored", table.name, repr(project)))

        private = sorted({section.text for section in sections} - published)
        self._is_owner, self._size = workspace.audience is Audience.OWNER, len(sections)
        self._replicas = [replica(Audience.PUBLIC, published)]
        if self._is_owner:  # Even without leave, to delete the rows that had it earlier.
            self._replicas.append(replica(Audience.OWNER, private if store.private else ()))
        self._unshared = [] if store.private else private
        self._tables: list[tuple[VectorTable | _LocalTable, Set[str]]] = []

    def backlog(self) -> int:
        texts = [text for replica in self._replicas for text in replica.missing()]
        return self._embedder.backlog([*texts, *self._unshared])

    def compare(self, query: str) -> Similarities:
        self._sync()
        return _SharedSimilarities(self, self._embedder.query(query))

    def cosines_with(
        self, notes: list[int], others: Collection[int]
    ) -> Iterable[tuple[int, float]]:
        vector = unit_length(self.note_vectors(notes).sum(axis=0))
        near = sorted({*others, *next(self.candidates(vector, self._sections.keys()))})
        return zip(near, (self.note_vectors(near) @ vector).tolist(), strict=True)

    def note_vectors(self, notes: list[int]) -> Vectors:
        self._sync()
        rows, keys = {note: row for row, note in enumerate(notes)}, self._keys(notes)
        vectors = np.zeros((len(notes), self._width), np.float32)
        for table, held in self._tables:
            for key, vector in table.sums(list(keys & held)):
                for note in filter(rows.__contains__, self._notes[key]):
                    vectors[rows[note]] += vector
        return unit_length(vectors)

    def candidates(self, vector: Vectors, among: Set[int]) -> Iterator[Set[int]]:
        """Yield ever larger sets of the notes that are nearest to a vector, and at last all."""
        count, is_large = CANDIDATES, self._size * len(among) > EXACT_ROWS * len(self._sections)
        while is_large and count < EXACT_ROWS:
            keys = (k for table, held in self._tables if held for k in table.nearest(vector, count))
            yield {note for key in keys for note in self._notes.get(key, ()) if note in among}
            count *= 4
        yield among

    def matches(self, vector: Vectors, notes: Collection[int]) -> Iterator[tuple[int, _Match]]:
        """Yield each note with its nearest chunk."""
        keys = self._keys(notes)
        rows = (table.best_chunks(vector, list(keys & held)) for table, held in self._tables)
        found = {key: (cosine, start) for each in rows for key, cosine, start in each}
        for note in notes:
            # A row is absent if another machine has deleted it during this search.
            matches = (_Match(*found.get(key, (0, 0)), each) for key, each in self._sections[note])
            yield note, max(matches, key=lambda match: match.cosine)

    def sample(self) -> range:
        step = self._size // _SAMPLE if self._size > EXACT_ROWS else 1
        return range(0, len(self._sections), step)

    def _keys(self, notes: Iterable[int]) -> set[str]:
        return {key for note in notes for key, _ in self._sections[note]}

    def _sync(self) -> None:
        for replica in self._replicas:
            replica.sync(self._embedder)
        if not self._tables:  # After the others, which may need the vectors that this prunes.
            local = _LocalTable(self._unshared, self._embedder, prune=self._is_owner)
            self._tables = [(each.table, each.texts.keys()) for each in self._replicas]
            self._tables.append((local, local.rows.keys()))


class _SharedSimilarities:
    """Asks the server for the cosines of only those notes that a ranking needs."""

    def __init__(self, index: SharedIndex, vector: Vectors) -> None:
        self._index, self._vector = index, vector
        self._matches: dict[int, _Match] = {}

    def nearest(self, among: Set[int]) -> Iterator[int]:
        seen: set[int] = set()
        for notes in self._index.candidates(self._vector, among):
            cosines = self.cosines(sorted(notes - seen))
            yield from sorted(cosines, key=lambda note: -cosines[note])
            seen |= notes

    def cosines(self, notes: Sequence[int]) -> dict[int, float]:
        if unknown := set(notes) - self._matches.keys():
            self._matches.update(self._index.matches(self._vector, unknown))
        return {note: self._matches[note].cosine for note in notes}

    def median(self) -> float:
        return median(self.cosines(self._index.sample()).values())

    def snippet(self, note: int) -> Snippet:
        match = self._matches[note]
        return match.section.snippet(match.start)
