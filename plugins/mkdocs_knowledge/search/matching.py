"""Looks up a query's words, typos, filters and phrases in the index."""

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
from mkdocs_knowledge.text.similarity import common_prefix, within_edits
from mkdocs_knowledge.text.tokens import phrase_key

# Boosts, in per cent.
_EXACT = 100
_OTHER_FORM = 75
_COMPLETION = 60
_CORRECTION = 90

# A very short prefix would otherwise fetch a good part of the index.
_MAX_COMPLETION_SHARDS = 3
_MIN_ROOT_LENGTH = 3
_MAX_SUFFIX_LENGTH = 4

_MIN_LENGTH_FOR_TWO_EDITS = 8
_MAX_CORRECTIONS = 4


class Expansion(NamedTuple):
    """The index terms that match one word of a query."""

    word: str
    rows: list[tuple[PostingList, int]]
    """Each term's row, with its boost."""
    correction: str = ""


def expand(index: IndexReader, word: QueryWord) -> list[Expansion]:
    """Return a word's expansion, or one for each part of an unknown compound word."""
    if (rows := look_up(index, word)) or word.mode == "exact":
        return [Expansion(word.text, rows)]
    fuzzy = _expand_unknown(index, word.text)
    if fuzzy.rows or not (parts := tokens.parts(word.text)):
        return [fuzzy]
    return [Expansion(part, look_up(index, QueryWord(part, word.mode))) for part in parts]


def look_up(index: IndexReader, word: QueryWord) -> list[tuple[PostingList, int]]:
    """Return the rows that match a word in its mode, each with its boost."""
    found = []
    completes = word.mode == "completions"
    for spelling in tokens.spellings(word.text):
        rows = index.rows(spelling, _MAX_COMPLETION_SHARDS if completes else 1)
        stem = next((_stem(row) for row in rows if row.term == spelling), None)
        for row in rows:
            if row.term == spelling:
                found.append((row, _EXACT))
            elif word.mode != "exact" and _stem(row) == stem:
                found.append((row, _OTHER_FORM))
            elif completes and row.term.startswith(spelling):
                found.append((row, _COMPLETION))
    return found


def expand_title(index: IndexReader, typed: list[str], words: list[Expansion]) -> Expansion:
    """Return the titles that the query spells or begins, boosted by how much it covers."""
    corrected = {word.word: word.correction for word in words}
    key = title_key(corrected.get(text) or text for text in typed)
    rows = [row for row in index.rows(key, _MAX_COMPLETION_SHARDS) if row.term.startswith(key)]
    return Expansion(key, [(row, _title_boost(key, row.term)) for row in rows])


def _title_boost(key: str, title: str) -> int:
    return _EXACT if key == title else _COMPLETION * len(key) // len(title)


def _expand_unknown(index: IndexReader, text: str) -> Expansion:
    """Expand a word that is not indexed as a prefix, an inflection and a typo."""
    folded = tokens.normalize(text)
    rows = look_up(index, QueryWord(text, "completions")) + _inflected(index, folded)
    near = corrections(index, folded)
    for term in near:
        found = look_up(index, QueryWord(term, "forms"))
        rows += [(row, boost * _CORRECTION // _EXACT) for row, boost in found]
    return Expansion(text, rows, near[0] if near else "")


def _inflected(index: IndexReader, word: str) -> list[tuple[PostingList, int]]:
    """Return the forms of the longest root that the word extends by a suffix."""
    rows = [] if word.endswith(tuple(digits)) else index.rows(word)
    shortest = max(_MIN_ROOT_LENGTH, len(word) - _MAX_SUFFIX_LENGTH)
    best = None
    for row in rows:
        root = common_prefix(row.term, _stem(row))
        if len(root) >= shortest and word.startswith(root):
            best, shortest = _stem(row), len(root) + 1
    return [(row, _COMPLETION) for row in rows if _stem(row) == best]


def _stem(row: PostingList) -> str:
    return row.stem or row.term


def corrections(index: IndexReader, word: str) -> list[str]:
    """Return the indexed words nearest to an unknown one, commonest first."""
    keys = spelling_keys(word)
    if keys and len(word) == 4:
        # Swapping the middle of four letters is the one typo that spoils both ends.
        keys += (f"<{word[0]}{word[2]}",)
    known = {term: count for key in keys for term, count in index.spelling_list(key).items()}
    for edits in (1, 2) if len(word) >= _MIN_LENGTH_FOR_TWO_EDITS else (1,):
        if near := within_edits(word, known.keys(), edits):
            return sorted(near, key=lambda term: (-known[term], term))[:_MAX_CORRECTIONS]
    return []


def matching_notes(index: IndexReader, wanted: Filter) -> set[int]:
    """Return the notes that a `tag:`, `category:` or `path:` filter matches."""
    if wanted.field != "path":
        return _with_key(index, filter_key(wanted.field, wanted.value.removeprefix("#")))
    # What follows the last slash starts the name of either a folder or a file.
    folder, slash, name = wanted.value.rpartition("/")
    files = _with_key_prefix(index, filter_key("file", name)) if name else set()
    if slash:
        files &= _with_key(index, filter_key("path", folder + slash))
    return files | _with_key_prefix(index, filter_key("path", wanted.value))


def _with_key(index: IndexReader, key: str) -> set[int]:
    return index.notes_in(row for row in index.rows(key) if row.term == key)


def _with_key_prefix(index: IndexReader, prefix: str) -> set[int]:
    return index.notes_in(row for row in index.rows(prefix, None) if row.term.startswith(prefix))


class PhraseCheck(NamedTuple):
    """A phrase and its candidates. The index has no positions, so their text decides."""

    phrase: Phrase
    candidates: set[int]
    """The passages that hold all its words."""


def prepare_phrase(index: IndexReader, phrase: Phrase) -> PhraseCheck:
    """Find the passages that contain all of a phrase's words."""
    holding = (
        {passage for row, _ in look_up(index, word) for passage, _ in row.postings()}
        for word in phrase.words
    )
    return PhraseCheck(phrase, set.intersection(*holding))


def passage_to_show(
    index: IndexReader, numbers: list[int], checks: list[PhraseCheck]
) -> int | None:
    """Choose among a note's ranked passages. Return None if a phrase rules it out."""
    shown = numbers[0]
    for phrase, candidates in reversed(checks):
        found = next(
            (n for n in numbers if n in candidates and _contains_phrase(index.passage(n), phrase)),
            None,
        )
        if (found is not None) == phrase.excluded:
            return None
        shown = shown if found is None else found
    return shown


def _contains_phrase(passage: Passage, phrase: Phrase) -> bool:
    return any(phrase.key in phrase_key(text) for text in texts_of(passage))
