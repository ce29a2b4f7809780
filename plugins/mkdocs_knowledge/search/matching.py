"""A word of a query -> the terms of the index that may stand for it, and how well."""

from string import digits
from typing import NamedTuple

from mkdocs_knowledge.search.documents import Passage, texts_of
from mkdocs_knowledge.search.query import Filter, Phrase, QueryWord
from mkdocs_knowledge.search.reader import (
    IndexReader,
    PostingList,
    filter_key,
    spelling_keys,
    title_key,
)
from mkdocs_knowledge.text import tokens
from mkdocs_knowledge.text.tokens import phrase_key

# What a match is worth, in per cent.
_EXACT = 100
_OTHER_FORM = 75
_COMPLETION = 60
_CORRECTION = 90

# A very short prefix would otherwise fetch a good part of the index.
_MAX_COMPLETION_SHARDS = 3
_SHORTEST_ROOT = 3
_LONGEST_ENDING = 4

_SHORTEST_WITH_TWO_SLIPS = 8
_MAX_CORRECTIONS = 4


class Expansion(NamedTuple):
    word: str
    rows: list[tuple[PostingList, int]]
    """Each term's row, with what a match is worth."""
    correction: str = ""


def expand(index: IndexReader, word: QueryWord) -> list[Expansion]:
    """One expansion; or, for an unknown compound word, one for each of its parts."""
    if (rows := look_up(index, word)) or word.reach == "exact":
        return [Expansion(word.text, rows)]
    guess = _guess(index, word.text)
    if guess.rows or not (parts := tokens.parts(word.text)):
        return [guess]
    return [Expansion(part, look_up(index, QueryWord(part, word.reach))) for part in parts]


def look_up(index: IndexReader, word: QueryWord) -> list[tuple[PostingList, int]]:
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


def expand_title(index: IndexReader, typed: list[str], words: list[Expansion]) -> Expansion:
    """The titles that the whole query spells, or begins: the more of one, the better."""
    corrected = {word.word: word.correction for word in words}
    key = title_key(corrected.get(text) or text for text in typed)
    rows = [row for row in index.rows(key, _MAX_COMPLETION_SHARDS) if row.term.startswith(key)]
    return Expansion(key, [(row, _title_worth(key, row.term)) for row in rows])


def _title_worth(key: str, title: str) -> int:
    return _EXACT if key == title else _COMPLETION * len(key) // len(title)


def _guess(index: IndexReader, text: str) -> Expansion:
    """A word that no note holds may be a typo, an unfinished word, or another form of one."""
    folded = tokens.normalize(text)
    rows = look_up(index, QueryWord(text, "completions")) + _inflected(index, folded)
    near = corrections(index, folded)
    for term in near:
        found = look_up(index, QueryWord(term, "forms"))
        rows += [(row, worth * _CORRECTION // _EXACT) for row, worth in found]
    return Expansion(text, rows, near[0] if near else "")


def _inflected(index: IndexReader, word: str) -> list[tuple[PostingList, int]]:
    """The family whose root the word extends by an ending; the longest, if there are several."""
    rows = [] if word.endswith(tuple(digits)) else index.rows(word)
    shortest = max(_SHORTEST_ROOT, len(word) - _LONGEST_ENDING)
    best = None
    for row in rows:
        root = shared_start(row.term, _stem(row))
        if len(root) >= shortest and word.startswith(root):
            best, shortest = _stem(row), len(root) + 1
    return [(row, _COMPLETION) for row in rows if _stem(row) == best]


def _stem(row: PostingList) -> str:
    return row.stem or row.term


def corrections(index: IndexReader, word: str) -> list[str]:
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


def matching_notes(index: IndexReader, wanted: Filter) -> set[int]:
    if wanted.field != "path":
        return _under(index, filter_key(wanted.field, wanted.value.removeprefix("#")))
    # What follows the last slash starts the name of either a folder or a file.
    folder, slash, name = wanted.value.rpartition("/")
    files = _starting(index, filter_key("file", name)) if name else set()
    if slash:
        files &= _under(index, filter_key("path", folder + slash))
    return files | _starting(index, filter_key("path", wanted.value))


def _under(index: IndexReader, key: str) -> set[int]:
    return index.notes_in(row for row in index.rows(key) if row.term == key)


def _starting(index: IndexReader, prefix: str) -> set[int]:
    return index.notes_in(row for row in index.rows(prefix, None) if row.term.startswith(prefix))


class PhraseCheck(NamedTuple):
    phrase: Phrase
    likely: set[int]
    """The passages that hold all its words."""


def prepare(index: IndexReader, phrase: Phrase) -> PhraseCheck:
    holding = (
        {passage for row, _ in look_up(index, word) for passage, _ in row.postings()}
        for word in phrase.words
    )
    return PhraseCheck(phrase, set.intersection(*holding))


def passage_to_show(
    index: IndexReader, numbers: list[int], checks: list[PhraseCheck]
) -> int | None:
    """Of one note's passages, best first, the one to show; nothing if a phrase rules it out."""
    shown = numbers[0]
    for phrase, likely in reversed(checks):
        found = next((n for n in numbers if n in likely and _holds(index.passage(n), phrase)), None)
        if (found is not None) == phrase.excluded:
            return None
        shown = shown if found is None else found
    return shown


def _holds(passage: Passage, phrase: Phrase) -> bool:
    return any(phrase.key in phrase_key(text) for text in texts_of(passage))
