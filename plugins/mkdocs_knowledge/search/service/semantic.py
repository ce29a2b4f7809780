"""Ranks notes by their embeddings, alone or together with keywords. It needs the `ai` extra."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import accumulate, groupby, islice
from statistics import median
from typing import NamedTuple, Protocol

import numpy as np

from mkdocs_knowledge.search.embedding.embedder import (
    ChunkVectors,
    Embedder,
    EmbeddingInput,
    Vectors,
    stacked,
    unit_length,
)
from mkdocs_knowledge.search.matching import PhraseCheck, passage_to_show, prepare_phrase
from mkdocs_knowledge.search.query import Filter, Query, free_text, parse
from mkdocs_knowledge.search.ranking import Ranking, apply_filters, rank
from mkdocs_knowledge.search.reader import IndexReader
from mkdocs_knowledge.search.searcher import Hit, Searcher, make_hit
from mkdocs_knowledge.search.snippets import Snippet, quote

_BATCH_ROWS = 500
_MAX_COSINE = 0.9999

# Relative to the best keyword score, which counts as 1.
_SEMANTIC_WEIGHT = 1.25
_PHRASE_BONUS = 0.3
_CANDIDATES = 20


class IndexedSection(NamedTuple):
    """A section of an indexed note, with the text that is embedded for it."""

    note: int
    anchor: str
    heading: str
    text: EmbeddingInput

    def snippet(self, start: int) -> Snippet:
        return Snippet(self.anchor, self.heading, quote(self.text.body[start:], 0))


def sections_of(index: IndexReader) -> list[IndexedSection]:
    """Return the sections of all notes, in order. Every note has at least one."""
    return [section for note in range(index.note_count) for section in _sections(index, note)]


def _sections(index: IndexReader, note: int) -> Iterator[IndexedSection]:
    passages = [index.passage(number) for number in index.passages_of(note)]
    title = passages[0].title
    pieces = [piece for passage in passages for piece in passage.pieces] or [("", "", "")]
    for (anchor, heading), parts in groupby(pieces, key=lambda piece: piece[:2]):
        prefix = f"{title}: {heading}" if heading not in ("", title) else title
        yield IndexedSection(
            note, anchor, heading, EmbeddingInput(prefix, "\n".join(text for *_, text in parts))
        )


class Similarities(Protocol):
    """The cosines of a query with each note's best chunk."""

    def nearest(self, among: Set[int]) -> Iterator[int]: ...

    def cosines(self, notes: Sequence[int]) -> dict[int, float]: ...

    def median(self) -> float: ...

    def snippet(self, note: int) -> Snippet:
        """Quote the best chunk of a note whose cosine has been asked for."""


class VectorIndex(ABC):
    """The vectors of every chunk of every section. They are embedded when first needed."""

    @abstractmethod
    def backlog(self) -> int:
        """Return how many characters must be embedded before a search."""

    @abstractmethod
    def compare(self, query: str) -> Similarities: ...

    @abstractmethod
    def cosines_with(
        self, notes: list[int], others: Collection[int]
    ) -> Iterable[tuple[int, float]]:
        """Compare the mean of `notes` with at least the nearest notes and the `others`."""

    @abstractmethod
    def note_vectors(self, notes: list[int]) -> Vectors:
        """Return the mean of each note's chunks."""

    def nearest_earlier(
        self, notes: list[int], threshold: float
    ) -> Iterator[tuple[int, int, float]]:
        """Yield (earlier, later, cosine) for each note and the closest one before it."""
        vectors = self.note_vectors(notes)
        for start in range(0, len(notes), _BATCH_ROWS):
            end = start + _BATCH_ROWS
            cosines = np.tril(vectors[start:end] @ vectors[:end].T, start - 1)
            for row, column in enumerate(cosines.argmax(axis=1)):
                if (cosine := float(cosines[row, column])) >= threshold:
                    yield notes[column], notes[start + row], min(cosine, _MAX_COSINE)


class LocalIndex(VectorIndex):
    """Holds all vectors in memory, and compares a query with each."""

    def __init__(
        self, sections: Sequence[IndexedSection], embedder: Embedder, *, prune: bool
    ) -> None:
        """With `prune`, the cache drops the vectors of all other texts."""
        self._sections, self._embedder, self._prune = sections, embedder, prune

    def backlog(self) -> int:
        if "_embedded" in vars(self):
            return 0
        return self._embedder.backlog([section.text for section in self._sections])

    def compare(self, query: str) -> Similarities:
        by_chunk = self._chunks @ self._embedder.query(query)
        by_note = np.maximum.reduceat(by_chunk, self._note_rows[:-1])
        return _LocalSimilarities(self, by_chunk, by_note)

    def cosines_with(
        self, notes: list[int], others: Collection[int]
    ) -> Iterable[tuple[int, float]]:
        return enumerate((self._notes @ unit_length(self._notes[notes].sum(axis=0))).tolist())

    def note_vectors(self, notes: list[int]) -> Vectors:
        return self._notes[notes]

    def best_snippet(self, note: int, by_chunk: Vectors) -> Snippet:
        first, end = self._note_rows[note : note + 2]
        row = first + int(by_chunk[first:end].argmax())
        number = bisect_right(self._section_rows, row) - 1
        start = self._embedded[number].starts[row - self._section_rows[number]]
        return self._sections[number].snippet(start)

    @cached_property
    def _embedded(self) -> list[ChunkVectors]:
        return self._embedder.embed([each.text for each in self._sections], prune=self._prune)

    @cached_property
    def _chunks(self) -> Vectors:
        return stacked(self._embedded)

    @cached_property
    def _section_rows(self) -> list[int]:
        return [0, *accumulate(len(each.starts) for each in self._embedded)]

    @cached_property
    def _note_rows(self) -> list[int]:
        firsts = groupby(range(len(self._sections)), key=lambda number: self._sections[number].note)
        return [*(self._section_rows[next(numbers)] for _, numbers in firsts), len(self._chunks)]

    @cached_property
    def _notes(self) -> Vectors:
        return unit_length(np.add.reduceat(self._chunks, self._note_rows[:-1]))


class _LocalSimilarities(NamedTuple):
    vectors: LocalIndex
    by_chunk: Vectors
    by_note: Vectors

    def nearest(self, among: Set[int]) -> Iterator[int]:
        return filter(among.__contains__, map(int, np.argsort(-self.by_note, kind="stable")))

    def cosines(self, notes: Sequence[int]) -> dict[int, float]:
        return {note: float(self.by_note[note]) for note in notes}

    def median(self) -> float:
        return float(median(self.by_note.tolist()))

    def snippet(self, note: int) -> Snippet:
        return self.vectors.best_snippet(note, self.by_chunk)


class HybridRanker:
    """Ranks notes for one query. Filters, phrases and exclusions apply as for keywords."""

    def __init__(
        self,
        searcher: Searcher,
        vectors: VectorIndex,
        query: str,
        filters: Iterable[Filter],
        among: Set[int] | None,
    ) -> None:
        self._searcher, self._index, self._text = searcher, searcher.index, free_text(query)
        self._query = parse(query)
        self._query.filters.extend(filters)
        self._checks = [prepare_phrase(self._index, phrase) for phrase in self._query.phrases]
        notes = set(range(self._index.note_count) if among is None else among)
        self._allowed = apply_filters(self._index, notes, self._query, self._checks)
        self._similarities: Similarities = vectors.compare(self._text)

    def semantic(self, limit: int) -> list[Hit]:
        """Rank by vectors alone."""
        cosines = self._similarities.cosines(list(islice(self._nearest(), limit)))
        return [
            self._hit(note, cosines[note]) for note in sorted(cosines, key=lambda n: -cosines[n])
        ]

    def hybrid(self, limit: int) -> list[Hit]:
        """Rank the best notes by keywords and the best by vectors on a sum of both scores."""
        ranking, count = rank(self._index, self._query), max(limit, _CANDIDATES)
        by_keyword = (
            note for note in ranking.notes if note in self._allowed and self._meets_phrases(note)
        )
        notes = sorted({*islice(by_keyword, count), *islice(self._nearest(), count)})
        hits = {
            n: hit for n in notes if n in ranking.scores and (hit := self._searcher.hit(n, ranking))
        }
        best = max((hit.score for hit in hits.values()), default=0) or 1
        verbatim = [prepare_phrase(self._index, phrase) for phrase in self._whole_query().phrases]
        # Some models find all texts much alike, and so use only the top of the scale.
        scale = _SEMANTIC_WEIGHT / max(1 - self._similarities.median(), 0.1)
        cosines = self._similarities.cosines(notes)

        def blended(note: int) -> Hit:
            meaning = scale * cosines[note]
            if note not in hits:
                return self._hit(note, meaning)
            coverage = self._coverage(note, ranking)
            score = meaning + hits[note].score / best * coverage**2
            score += _PHRASE_BONUS * bool(verbatim and self._passes(note, verbatim))
            return (
                hits[note]._replace(score=round(score, 4))
                if coverage == 1
                else self._hit(note, score)
            )

        return sorted(map(blended, notes), key=lambda hit: -hit.score)[:limit]

    def _coverage(self, note: int, ranking: Ranking) -> float:
        """Return the largest share of the query's IDF that one passage matches."""
        held = max(
            sum(word.idf for word in ranking.words if passage in word.passages)
            for passage in self._index.passages_of(note)
        )
        return held / (sum(word.idf for word in ranking.words) or 1)

    def _whole_query(self) -> Query:
        return parse(f'"{self._text}"' if " " in self._text else "")

    def _nearest(self) -> Iterator[int]:
        return filter(self._meets_phrases, self._similarities.nearest(self._allowed))

    def _meets_phrases(self, note: int) -> bool:
        return self._passes(note, self._checks)

    def _passes(self, note: int, checks: list[PhraseCheck]) -> bool:
        return passage_to_show(self._index, list(self._index.passages_of(note)), checks) is not None

    def _hit(self, note: int, score: float) -> Hit:
        passage = self._index.passage(self._index.passages_of(note)[0])
        return make_hit(passage, self._similarities.snippet(note), round(score, 4))
