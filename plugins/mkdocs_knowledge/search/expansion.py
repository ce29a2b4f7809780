"""A word of a query -> the terms of the index that may stand for it, and how well."""

from string import digits
from typing import NamedTuple

from mkdocs_knowledge.search.keys import title_key
from mkdocs_knowledge.search.query import Word
from mkdocs_knowledge.search.spelling import corrections, shared_start
from mkdocs_knowledge.search.stored import Row, StoredIndex
from mkdocs_knowledge.text import tokens

# What a match is worth, in per cent.
_EXACT = 100
_OTHER_FORM = 75
_COMPLETION = 60
_CORRECTION = 90

# A very short prefix would otherwise fetch a good part of the index.
_MAX_COMPLETION_SHARDS = 3
_SHORTEST_ROOT = 3
_LONGEST_ENDING = 4


class Expansion(NamedTuple):
    word: str
    rows: list[tuple[Row, int]]
    """Each term's row, with what a match is worth."""
    correction: str = ""


def expand(index: StoredIndex, word: Word) -> list[Expansion]:
    """One expansion; or, for an unknown compound word, one for each of its parts."""
    if (rows := look_up(index, word)) or word.reach == "exact":
        return [Expansion(word.text, rows)]
    guess = _guess(index, word.text)
    if guess.rows or not (parts := tokens.parts(word.text)):
        return [guess]
    return [Expansion(part, look_up(index, Word(part, word.reach))) for part in parts]


def look_up(index: StoredIndex, word: Word) -> list[tuple[Row, int]]:
    found = []
    completes = word.reach == "completions"
    for spelling in tokens.spellings(word.text):
        rows = index.rows(spelling, _MAX_COMPLETION_SHARDS if completes else 1)
        stem = next((_stem(row) for row in rows if row.term == spelling), None)
        for row in rows:
            if row.term == spelling:
                found.append((row, _EXACT))
            elif word.reach != "exact" and _stem(row) == stem:
                found.append((row, _OTHER_FORM))
            elif completes and row.term.startswith(spelling):
                found.append((row, _COMPLETION))
    return found


def expand_title(index: StoredIndex, typed: list[str], words: list[Expansion]) -> Expansion:
    """The titles that the whole query spells, or begins: the more of one, the better."""
    corrected = {word.word: word.correction for word in words}
    key = title_key(corrected.get(text) or text for text in typed)
    rows = [row for row in index.rows(key, _MAX_COMPLETION_SHARDS) if row.term.startswith(key)]
    return Expansion(key, [(row, _title_worth(key, row.term)) for row in rows])


def _title_worth(key: str, title: str) -> int:
    return _EXACT if key == title else _COMPLETION * len(key) // len(title)


def _guess(index: StoredIndex, text: str) -> Expansion:
    """A word that no note holds may be a typo, an unfinished word, or another form of one."""
    folded = tokens.normalize(text)
    rows = look_up(index, Word(text, "completions")) + _inflected(index, folded)
    near = corrections(index, folded)
    for term in near:
        found = look_up(index, Word(term, "forms"))
        rows += [(row, worth * _CORRECTION // _EXACT) for row, worth in found]
    return Expansion(text, rows, near[0] if near else "")


def _inflected(index: StoredIndex, word: str) -> list[tuple[Row, int]]:
    """The family whose root the word extends by an ending; the longest, if there are several."""
    rows = [] if word.endswith(tuple(digits)) else index.rows(word)
    shortest = max(_SHORTEST_ROOT, len(word) - _LONGEST_ENDING)
    best = None
    for row in rows:
        root = shared_start(row.term, _stem(row))
        if len(root) >= shortest and word.startswith(root):
            best, shortest = _stem(row), len(root) + 1
    return [(row, _COMPLETION) for row in rows if _stem(row) == best]


def _stem(row: Row) -> str:
    return row.stem or row.term
