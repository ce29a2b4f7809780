"""Typos. One slip leaves a word's start or its end intact, so words are filed under both."""

from mkdocs_knowledge.search.stored import StoredIndex
from mkdocs_knowledge.text.tokens import is_unspaced

_SHORTEST = 3
_SHORTEST_WITH_TWO_SLIPS = 8
_MAX_CORRECTIONS = 4


def spelling_keys(word: str) -> tuple[str, ...]:
    """The lists that hold a word. Numbers have none: a near miss is another number."""
    if len(word) < _SHORTEST or word[0] in "0123456789" or is_unspaced(word):
        return ()
    return f"<{word[:2]}", f">{word[-2:]}"


def corrections(index: StoredIndex, word: str) -> list[str]:
    """The known words nearest to an unknown one, commonest first."""
    keys = spelling_keys(word)
    if keys and len(word) == 4:
        # Swapping the middle of four letters is the one slip that spoils both ends.
        keys += (f"<{word[0]}{word[2]}",)
    known = {term: count for key in keys for term, count in index.word_list(key).items()}
    for slips in (1, 2) if len(word) >= _SHORTEST_WITH_TWO_SLIPS else (1,):
        if near := [term for term in known if within(word, term, slips)]:
            return sorted(near, key=lambda term: (-known[term], term))[:_MAX_CORRECTIONS]
    return []


def shared_start(one: str, other: str) -> str:
    while not other.startswith(one):
        one = one[:-1]
    return one


def within(one: str, other: str, slips: int) -> bool:
    """Whether so many added, dropped, changed or swapped letters turn one word into the other."""
    if one == other:
        return True
    if slips == 0 or abs(len(one) - len(other)) > slips:
        return False
    shared = len(shared_start(one, other))
    one, other = one[shared:], other[shared:]
    repairs = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[:2][::-1]:
        repairs.append((one[2:], other[2:]))
    return any(within(*repair, slips - 1) for repair in repairs)
