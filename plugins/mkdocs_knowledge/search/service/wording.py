"""Which notes are alike in their words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from math import ceil, log
from zlib import crc32

from mkdocs_knowledge.search import analyser
from mkdocs_knowledge.search.passages import texts_of
from mkdocs_knowledge.search.stored import StoredIndex

_WORDS_WEIGHED, _TELLING_WORDS = 60, 15
_RUN = 3
_RIVALS = 20
"""For each run. Notes from one template would otherwise all be compared with each other."""


def sharing_words(index: StoredIndex, note: int) -> Mapping[int, float]:
    """For other notes, what share they hold of the words that tell this one apart."""
    counts = Counter(
        term
        for number in index.passages_of(note)
        for text in texts_of(index.passage(number))
        for token in analyser.tokens(text)
        for term in token.terms
    )
    # Longer words tend to be rarer, and each word that is weighed costs a file of the index.
    likely = sorted(counts, key=lambda term: -min(len(term), 9) * (1 + log(counts[term])))
    rows = [row for term in likely[:_WORDS_WEIGHED] for row in index.rows(term) if row.term == term]
    weighed = [
        ((1 + log(counts[row.term])) * log(1 + len(index.note_of) / len(row.gaps)), row)
        for row in rows
    ]
    holders = (
        (weight, row)
        for weight, row in sorted(weighed, reverse=True)
        if index.notes_in([row]) != {note}
    )
    shares: dict[int, float] = defaultdict(float)
    for weight, row in islice(holders, _TELLING_WORDS):
        strongest: dict[int, int] = {}
        for passage, strength in row.postings():
            other = index.note_of[passage]
            strongest[other] = max(strength, strongest.get(other, 0))
        for other, strength in strongest.items():
            shares[other] += weight * min(strength / strongest[note], 1)
    whole = shares.pop(note, 1)
    return {other: share / whole for other, share in shares.items()}


def texts(index: StoredIndex) -> list[str]:
    """Each note's words below its title, which a copy often changes."""
    return [
        analyser.phrase_key(
            " ".join(
                f"{heading} {text}"
                for number in index.passages_of(note)
                for _, heading, text in index.passage(number).pieces
            )
        ).strip()
        for note in range(index.note_count)
    ]


def overlapping(texts: Mapping[int, str], least: float) -> Iterator[tuple[int, int, float]]:
    """Each text with the earlier one that shares most of its runs of words, by Jaccard's measure.

    Two sets that overlap enough share one of their rarest members, so only those are looked up.
    """
    runs = {note: _runs(text.split()) for note, text in texts.items()}
    frequency = Counter(run for held in runs.values() for run in held)
    holders: dict[int, list[int]] = defaultdict(list)
    for note, held in runs.items():
        rarest = sorted(held, key=lambda run: (frequency[run], run))
        keys = [r for r in rarest[: len(held) - ceil(least * len(held)) + 1] if frequency[r] > 1]
        others = sorted({other for key in keys for other in holders[key][:_RIVALS]})
        scored = ((_jaccard(held, runs[other]), -other) for other in others)
        score, other = max(scored, default=(0, 0))
        if score >= least:
            yield -other, note, score
        for key in keys:
            holders[key].append(note)


def _runs(words: list[str]) -> set[int]:
    starts = range(max(len(words) - _RUN, 0) + 1)
    return {crc32(" ".join(words[at : at + _RUN]).encode()) for at in starts}


def _jaccard(one: set[int], other: set[int]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared)
