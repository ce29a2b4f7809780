"""The vectors of every section of every entry in the index."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from mkdocs_knowledge.search.embedding.caching import Embedder, Text, stacked
from mkdocs_knowledge.search.embedding.vectors import Vectors, unit
from mkdocs_knowledge.search.snippets import Excerpt, quote
from mkdocs_knowledge.search.stored import StoredIndex

_ROWS_AT_ONCE = 500
_NOT_THE_SAME = 0.9999


class Section(NamedTuple):
    note: int
    anchor: str
    heading: str
    text: Text


def sections_of(index: StoredIndex) -> list[Section]:
    """Every note has at least one."""
    return [section for note in range(index.note_count) for section in _sections(index, note)]


def _sections(index: StoredIndex, note: int) -> Iterator[Section]:
    passages = [index.passage(number) for number in index.passages_of(note)]
    title = passages[0].title
    pieces = [piece for passage in passages for piece in passage.pieces] or [("", "", "")]
    for (anchor, heading), parts in groupby(pieces, key=lambda piece: piece[:2]):
        lead = f"{title}: {heading}" if heading not in ("", title) else title
        yield Section(note, anchor, heading, Text(lead, "\n".join(text for *_, text in parts)))


class Meanings:
    def __init__(self, sections: Sequence[Section], embedder: Embedder, *, whole: bool) -> None:
        """If the sections are the `whole` vault's, the cache forgets every other text."""
        self._sections, self._embedder = sections, embedder
        self._embedded = embedder.embed([each.text for each in sections], forget_others=whole)
        self._chunks = stacked(self._embedded)
        self._section_rows = [0, *accumulate(len(each.starts) for each in self._embedded)]
        firsts = groupby(range(len(sections)), key=lambda number: sections[number].note)
        self._note_rows = [*(self._section_rows[next(n)] for _, n in firsts), len(self._chunks)]

    def compare(self, query: str) -> "Comparison":
        of_chunks = self._chunks @ self._embedder.query(query)
        return Comparison(self, of_chunks, np.maximum.reduceat(of_chunks, self._note_rows[:-1]))

    def like(self, notes: list[int]) -> list[float]:
        """The cosine of every note with these, taken together."""
        cosines: list[float] = (self._notes @ unit(self._notes[notes].sum(axis=0))).tolist()
        return cosines

    def nearest_earlier(self, notes: list[int], least: float) -> Iterator[tuple[int, int, float]]:
        vectors = self._notes[notes]
        for start in range(0, len(notes), _ROWS_AT_ONCE):
            end = start + _ROWS_AT_ONCE
            cosines = np.tril(vectors[start:end] @ vectors[:end].T, start - 1)
            for row, column in enumerate(cosines.argmax(axis=1)):
                if (cosine := float(cosines[row, column])) >= least:
                    yield notes[column], notes[start + row], min(cosine, _NOT_THE_SAME)

    def best_excerpt(self, note: int, of_chunks: Vectors) -> Excerpt:
        first, end = self._note_rows[note : note + 2]
        row = first + int(of_chunks[first:end].argmax())
        number = bisect_right(self._section_rows, row) - 1
        section = self._sections[number]
        start = self._embedded[number].starts[row - self._section_rows[number]]
        return Excerpt(section.anchor, section.heading, quote(section.text.body[start:], 0))

    @cached_property
    def _notes(self) -> Vectors:
        return unit(np.add.reduceat(self._chunks, self._note_rows[:-1]))


class Comparison(NamedTuple):
    """How like a query each chunk is, and each note by its best chunk."""

    meanings: Meanings
    of_chunks: Vectors
    of_notes: Vectors

    def excerpt(self, note: int) -> Excerpt:
        return self.meanings.best_excerpt(note, self.of_chunks)
