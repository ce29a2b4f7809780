"""Ranks notes by meaning, alone or together with their words."""

from collections.abc import Iterable, Iterator, Set
from itertools import islice
from statistics import median

import numpy as np

from mkdocs_knowledge.search.phrases import PhraseCheck, passage_to_show, prepare
from mkdocs_knowledge.search.query import Filter, Query, parse, wanted_text
from mkdocs_knowledge.search.searcher import Hit, Searcher, hit_of
from mkdocs_knowledge.search.service.meanings import Comparison, Meanings
from mkdocs_knowledge.search.shortlist import Shortlist, narrow, shortlist

# The best match of words counts as 1.
_MEANING = 1.25
_VERBATIM = 0.3
_CANDIDATES = 20


class Blender:
    """One query. Its filters, phrases and exclusions hold as they do in a search for words."""

    def __init__(
        self,
        searcher: Searcher,
        meanings: Meanings,
        query: str,
        filters: Iterable[Filter],
        among: Set[int] | None,
    ) -> None:
        self._searcher, self._index, self._text = searcher, searcher.index, wanted_text(query)
        self._query = parse(query)
        self._query.filters.extend(filters)
        self._checks = [prepare(self._index, phrase) for phrase in self._query.phrases]
        notes = set(range(self._index.note_count) if among is None else among)
        self._allowed = narrow(self._index, notes, self._query, self._checks)
        self._likeness: Comparison = meanings.compare(self._text)

    def by_meaning(self, limit: int) -> list[Hit]:
        scores = self._likeness.of_notes
        return [self._hit(note, float(scores[note])) for note in islice(self._nearest(), limit)]

    def by_both(self, limit: int) -> list[Hit]:
        listed, count = shortlist(self._index, self._query), max(limit, _CANDIDATES)
        worded = (note for note in listed.notes if note in self._allowed and self._fits(note))
        notes = sorted({*islice(worded, count), *islice(self._nearest(), count)})
        hits = {
            n: hit for n in notes if n in listed.scores and (hit := self._searcher.hit(n, listed))
        }
        best = max((hit.score for hit in hits.values()), default=0) or 1
        verbatim = [prepare(self._index, phrase) for phrase in self._whole_query().phrases]
        # Some models find all texts much alike, and so use only the top of the scale.
        scale = _MEANING / max(1 - median(self._likeness.of_notes.tolist()), 0.1)

        def blended(note: int) -> Hit:
            meaning = scale * float(self._likeness.of_notes[note])
            if note not in hits:
                return self._hit(note, meaning)
            share = self._share(note, listed)
            score = meaning + hits[note].score / best * share**2
            score += _VERBATIM * bool(verbatim and self._passes(note, verbatim))
            return (
                hits[note]._replace(score=round(score, 4)) if share == 1 else self._hit(note, score)
            )

        return sorted(map(blended, notes), key=lambda hit: -hit.score)[:limit]

    def _share(self, note: int, listed: Shortlist) -> float:
        """How much of the query one passage holds. A question's stray words prove little."""
        held = max(
            sum(word.rarity for word in listed.words if passage in word.passages)
            for passage in self._index.passages_of(note)
        )
        return held / (sum(word.rarity for word in listed.words) or 1)

    def _whole_query(self) -> Query:
        return parse(f'"{self._text}"' if " " in self._text else "")

    def _nearest(self) -> Iterator[int]:
        order = map(int, np.argsort(-self._likeness.of_notes, kind="stable"))
        return (note for note in order if note in self._allowed and self._fits(note))

    def _fits(self, note: int) -> bool:
        return self._passes(note, self._checks)

    def _passes(self, note: int, checks: list[PhraseCheck]) -> bool:
        return passage_to_show(self._index, list(self._index.passages_of(note)), checks) is not None

    def _hit(self, note: int, score: float) -> Hit:
        passage = self._index.passage(self._index.passages_of(note)[0])
        return hit_of(passage, self._likeness.excerpt(note), round(score, 4))
