"""Measures how similar words, sets of terms and texts are."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from math import ceil, sqrt
from os.path import commonprefix
from zlib import crc32

_SHINGLE_WORDS = 3
_MAX_CANDIDATES = 20
"""For each shingle. Notes from one template would otherwise all be compared with each other."""


def common_prefix(first: str, second: str) -> str:
    return commonprefix([first, second])  # noqa: RUF071 - these are words, not paths


def within_edits(word: str, choices: Iterable[str], edits: int) -> list[str]:
    """Return the choices that so many added, dropped, changed or swapped letters can give."""
    from rapidfuzz.distance import OSA  # Slow to import, and most queries have no typo.

    return [each for each in choices if OSA.distance(word, each, score_cutoff=edits) <= edits]


def within_one_edit(typed: str, meant: str) -> bool:
    """Whether at most one letter is missing, extra, wrong or swapped with the next."""
    # Every command asks this, so RapidFuzz is imported only for a word that comes close.
    half = (len(meant) - 1) // 2
    shares_half = typed.startswith(meant[:half]) or typed.endswith(meant[len(meant) - half :])
    is_close = shares_half and abs(len(typed) - len(meant)) < 2 and len({*typed} ^ {*meant}) < 3
    if typed == meant or not is_close:
        return typed == meant
    from rapidfuzz.distance import OSA

    return OSA.distance(typed, meant, score_cutoff=1) <= 1


def cosine(first: AbstractSet[Hashable], second: AbstractSet[Hashable]) -> float:
    """Return the cosine similarity of two sets, from 0 to 1."""
    return len(first & second) / sqrt(len(first) * len(second) or 1)


def jaccard(first: AbstractSet[Hashable], second: AbstractSet[Hashable]) -> float:
    """Return the share of all members that both sets have."""
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared or 1)


def near_duplicates(texts: Mapping[int, str], threshold: float) -> Iterator[tuple[int, int, float]]:
    """Yield (earlier, later, Jaccard similarity) for each text and the closest one before it.

    Two sets of shingles that overlap enough share a rare one, so only those are looked up.
    """
    shingles = {key: _shingles(text.split()) for key, text in texts.items()}
    frequency = Counter(shingle for own in shingles.values() for shingle in own)
    texts_with: dict[int, list[int]] = defaultdict(list)
    for key, own in shingles.items():
        rarest = sorted(own, key=lambda shingle: (frequency[shingle], shingle))
        prefix = [
            s for s in rarest[: len(own) - ceil(threshold * len(own)) + 1] if frequency[s] > 1
        ]
        candidates = {other for s in prefix for other in texts_with[s][:_MAX_CANDIDATES]}
        scored = ((jaccard(own, shingles[other]), -other) for other in candidates)
        score, other = max(scored, default=(0, 0))
        if score >= threshold:
            yield -other, key, score
        for shingle in prefix:
            texts_with[shingle].append(key)


def _shingles(words: list[str]) -> set[int]:
    starts = range(max(len(words) - _SHINGLE_WORDS, 0) + 1)
    return {crc32(" ".join(words[at : at + _SHINGLE_WORDS]).encode()) for at in starts}
