"""Which notes are alike in their words."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import islice
from math import log

from mkdocs_knowledge.search.passages import texts_of
from mkdocs_knowledge.search.stored import StoredIndex
from mkdocs_knowledge.text import tokens

_WORDS_WEIGHED, _TELLING_WORDS = 60, 15


def sharing_words(index: StoredIndex, note: int) -> Mapping[int, float]:
    """For other notes, what share they hold of the words that tell this one apart."""
    counts = Counter(
        term
        for number in index.passages_of(note)
        for text in texts_of(index.passage(number))
        for token in tokens.tokenize(text)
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
        tokens.phrase_key(
            " ".join(
                f"{heading} {text}"
                for number in index.passages_of(note)
                for _, heading, text in index.passage(number).pieces
            )
        ).strip()
        for note in range(index.note_count)
    ]
