"""Search in Python, over the files that the browser reads and with the same results."""

from collections.abc import Callable, Container, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from mkdocs_knowledge.search.documents import Passage
from mkdocs_knowledge.search.matching import passage_to_show
from mkdocs_knowledge.search.query import Filter, parse
from mkdocs_knowledge.search.ranking import Shortlist, best_first, final_score, shortlist
from mkdocs_knowledge.search.reader import IndexReader
from mkdocs_knowledge.search.snippets import Excerpt, excerpt, neighbours

# Notes are read in batches, and their text can reorder them only within one. So the first ten
# results are the same whatever the limit.
_BATCH = 10
# Each note that is checked for a phrase costs the browser a request.
_NOTES_CHECKED_PER_RESULT = 20


class Hit(NamedTuple):
    path: str
    url: str
    """Relative to the site's root, with the anchor of the matching section."""
    title: str
    score: float
    snippet: str
    heading: str


class Searcher:
    """Opens only the files that a query needs, and keeps them for the next one."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        """`read` returns the content of one of the paths that `build_index` gave."""
        self.index = IndexReader(read)

    @classmethod
    def from_folder(cls, folder: Path) -> Self:
        """`folder` is where the files were written, such as a site's `assets/knowledge`."""
        return cls(lambda name: (folder / name).read_bytes())

    def search(
        self,
        query: str,
        limit: int = 10,
        filters: Iterable[Filter] = (),
        among: Container[int] | None = None,
    ) -> list[Hit]:
        parsed = parse(query)
        parsed.filters.extend(filters)
        listed = shortlist(self.index, parsed)
        notes = listed.notes if among is None else [n for n in listed.notes if n in among]
        notes = notes[: max(limit, _BATCH) * _NOTES_CHECKED_PER_RESULT]
        return list(islice(self._hits(notes, listed), max(limit, 0)))

    def _hits(self, notes: list[int], listed: Shortlist) -> Iterator[Hit]:
        for start in range(0, len(notes), _BATCH):
            hits = (self.hit(note, listed) for note in notes[start : start + _BATCH])
            yield from sorted(filter(None, hits), key=lambda hit: -hit.score)

    def hit(self, note: int, listed: Shortlist) -> Hit | None:
        """None if a phrase rules the note out."""
        candidates = best_first(self.index.passages_of(note), listed.words)
        if (shown := passage_to_show(self.index, candidates, listed.checks)) is None:
            return None
        passage = self.index.passage(shown)
        together = neighbours(passage, listed.wanted)
        score = final_score(listed.scores[note], together, len(listed.words))
        return hit_of(passage, excerpt(passage, listed.wanted), score)


def hit_of(passage: Passage, shown: Excerpt, score: float) -> Hit:
    url = f"{passage.url}#{shown.anchor}" if shown.anchor else passage.url
    return Hit(passage.path, url, passage.title, score, shown.snippet, shown.heading)
