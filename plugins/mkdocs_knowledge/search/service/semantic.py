"""Ranks notes by their embeddings, alone or together with keywords. It needs the `ai` extra."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import accumulate, groupby, islice
from statistics import median
from typing import NamedTuple

import numpy as np

from mkdocs_knowledge.search.embedding.embedder import (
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


class VectorIndex:
    """The vectors of every chunk of every section in the index."""

    def __init__(
        self, sections: Sequence[IndexedSection], embedder: Embedder, *, prune: bool
    ) -> None:
        """Embed the sections. With `prune`, the cache drops the vectors of all other texts."""
        self._sections, self._embedder = sections, embedder
        self._embedded = embedder.embed([each.text for each in sections], prune=prune)
        self._chunks = stacked(self._embedded)
        self._section_rows = [0, *accumulate(len(each.starts) for each in self._embedded)]
        firsts = groupby(range(len(sections)), key=lambda number: sections[number].note)
        self._note_rows = [*(self._section_rows[next(n)] for _, n in firsts), len(self._chunks)]

    def compare(self, query: str) -> "Similarities":
        by_chunk = self._chunks @ self._embedder.query(query)
        return Similarities(self, by_chunk, np.maximum.reduceat(by_chunk, self._note_rows[:-1]))

    def cosines_with(self, notes: list[int]) -> list[float]:
        """Return the cosine of every note with the mean of these notes."""
        cosines: list[float] = (self._notes @ unit_length(self._notes[notes].sum(axis=0))).tolist()
        return cosines

    def nearest_earlier(
        self, notes: list[int], threshold: float
    ) -> Iterator[tuple[int, int, float]]:
        """Yield (earlier, later, cosine) for each note and the closest one before it."""
        vectors = self._notes[notes]
        for start in range(0, len(notes), _BATCH_ROWS):
            end = start + _BATCH_ROWS
            cosines = np.tril(vectors[start:end] @ vectors[:end].T, start - 1)
            for row, column in enumerate(cosines.argmax(axis=1)):
                if (cosine := float(cosines[row, column])) >= threshold:
                    yield notes[column], notes[start + row], min(cosine, _MAX_COSINE)

    def best_snippet(self, note: int, by_chunk: Vectors) -> Snippet:
        first, end = self._note_rows[note : note + 2]
        row = first + int(by_chunk[first:end].argmax())
        number = bisect_right(self._section_rows, row) - 1
        section = self._sections[number]
        start = self._embedded[number].starts[row - self._section_rows[number]]
        return Snippet(section.anchor, section.heading, quote(section.text.body[start:], 0))

    @cached_property
    def _notes(self) -> Vectors:
        return unit_length(np.add.reduceat(self._chunks, self._note_rows[:-1]))


class Similarities(NamedTuple):
    """The cosine of a query with each chunk, and with each note's best chunk."""

    vectors: VectorIndex
    by_chunk: Vectors
    by_note: Vectors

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
        scores = self._similarities.by_note
        return [self._hit(note, float(scores[note])) for note in islice(self._nearest(), limit)]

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
        scale = _SEMANTIC_WEIGHT / max(1 - median(self._similarities.by_note.tolist()), 0.1)

        def blended(note: int) -> Hit:
            meaning = scale * float(self._similarities.by_note[note])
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
        order = map(int, np.argsort(-self._similarities.by_note, kind="stable"))
        return (note for note in order if note in self._allowed and self._meets_phrases(note))

    def _meets_phrases(self, note: int) -> bool:
        return self._passes(note, self._checks)

    def _passes(self, note: int, checks: list[PhraseCheck]) -> bool:
        return passage_to_show(self._index, list(self._index.passages_of(note)), checks) is not None

    def _hit(self, note: int, score: float) -> Hit:
        passage = self._index.passage(self._index.passages_of(note)[0])
        return make_hit(passage, self._similarities.snippet(note), round(score, 4))
