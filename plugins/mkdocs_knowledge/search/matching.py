"""Looks up a query's words, typos, filters and phrases in the index."""

from string import digits
from typing import NamedTuple

from mkdocs_knowledge.search.documents import Passage, texts_of
from mkdocs_knowledge.search.query import Filter, Phrase, QueryWord
from mkdocs_knowledge.search.reader import (
    COMPOUND,
    MIN_HEAD_LENGTH,
    MIN_TAIL_LENGTH,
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
_COMPOUND = 50
_GUESSED_FORM = 80
_RARE_AS_TYPED = 400
"""Keeps a rare word's few notes in sight among those of its correction."""

# A very short prefix would otherwise fetch a good part of the index.
_MAX_COMPLETION_SHARDS = 3
_MIN_ROOT_LENGTH = 3
_MAX_SUFFIX_LENGTH = 4

_MIN_LENGTH_FOR_TWO_EDITS = 8
_MAX_CORRECTIONS = 4
_MAX_COMPOUNDS = 8

# A known word is corrected if few notes have it, and a word near it is many times as common.
_MAX_RARE_NOTES = 3
_MIN_RARE_LENGTH = 5
_FAR_COMMONER = 5

Rows = list[tuple[PostingList, int]]
"""The rows of terms, each with its boost."""


class Expansion(NamedTuple):
    """The index terms that match one word of a query."""

    word: str
    rows: Rows
    correction: str = ""


def expand(index: IndexReader, word: QueryWord) -> list[Expansion]:
    """Return a word's expansion, or one for each part of an unknown word that has parts."""
    rows = look_up(index, word)
    folded = tokens.normalize(word.text)
    is_known = any(boost in (_EXACT, _COMPLETION) for _, boost in rows)
    notes = len(index.notes_in(row for row, _ in rows))
    if word.mode == "exact" or (is_known and notes > _MAX_RARE_NOTES):
        return [Expansion(word.text, rows)]
    near = _corrections(index, folded, rows)
    if not is_known:
        rows = look_up(index, QueryWord(word.text, "completions")) + _inflected(index, folded)
    elif near:
        rows = _boosted(rows, _RARE_AS_TYPED)
    for term in near:
        rows += _boosted(look_up(index, QueryWord(term, "forms")), _CORRECTION)
    for tail in (
        [folded] if rows else dict.fromkeys([folded, *index.stems(tokens.lower(word.text))])
    ):
        rows += _compounds(index, tail)
    if rows or not (parts := tokens.parts(word.text)):
        return [Expansion(word.text, rows, near[0] if near else "")]
    return [Expansion(part, look_up(index, QueryWord(part, word.mode))) for part in parts]


def look_up(index: IndexReader, word: QueryWord) -> Rows:
    """Return the rows that match a word in its mode."""
    found: Rows = []
    completes = word.mode == "completions"
    for spelling in tokens.spellings(word.text):
        rows = index.rows(spelling, _MAX_COMPLETION_SHARDS if completes else 1)
        found += [(row, _EXACT) for row in rows if row.term == spelling]
        if completes:
            longer = (row for row in rows if row.term != spelling)
            found += [(row, _COMPLETION) for row in longer if row.term.startswith(spelling)]
        if word.mode != "exact":
            stems = [stem for row in rows if row.term == spelling for stem in row.stems]
            found += _forms(rows, stems)
    # The index has the stems of its own words, but only in the languages of their notes.
    is_indexed = any(boost == _EXACT for _, boost in found)
    if word.mode != "exact" and (not is_indexed or len(index.languages) > 1):
        for stem in index.stems(tokens.lower(word.text)):
            found += _forms(index.rows(stem), [stem])
    return found


def _forms(rows: list[PostingList], stems: list[str]) -> Rows:
    """Return the words with these stems, and the compounds that end in one."""
    boosts = {stem: _OTHER_FORM for stem in stems if not stem.startswith(COMPOUND)}
    boosts |= {COMPOUND + stem: _COMPOUND for stem in boosts}
    return [(row, boosts[stem]) for row in rows for stem in row.stems if stem in boosts]


def _boosted(rows: Rows, factor: int) -> Rows:
    return [(row, boost * factor // _EXACT) for row, boost in rows]


def expand_title(index: IndexReader, typed: list[str], words: list[Expansion]) -> Expansion:
    """Return the titles that the query spells or begins, as typed or else as corrected."""
    corrected = {word.word: word.correction for word in words if word.correction}
    rows = _titles(index, typed) or _titles(index, [corrected.get(text, text) for text in typed])
    return Expansion("", rows)


def _titles(index: IndexReader, words: list[str]) -> Rows:
    key = title_key(words)
    return [
        (row, _EXACT if key == row.term else _COMPLETION * len(key) // len(row.term))
        for row in index.rows(key, _MAX_COMPLETION_SHARDS)
        if row.term.startswith(key)
    ]


def _inflected(index: IndexReader, word: str) -> Rows:
    """Return the forms of the longest root that the word extends by a suffix.

    This finds the forms that the query's stemmer misses.
    """
    rows = [] if word.endswith(tuple(digits)) else index.rows(word)
    shortest = max(_MIN_ROOT_LENGTH, len(word) - _MAX_SUFFIX_LENGTH)
    best = []
    for row in rows:
        root = common_prefix(row.term, row.stems[0])
        if len(root) >= shortest and word.startswith(root):
            best, shortest = row.stems[:1], len(root) + 1
    return _boosted(_forms(rows, best), _GUESSED_FORM)


def _corrections(index: IndexReader, word: str, found: Rows) -> list[str]:
    """Return the nearest words that are far commoner than those found, commonest first."""
    keys = () if found and len(word) < _MIN_RARE_LENGTH else spelling_keys(word)
    if keys and len(word) == 4:
        # Swapping the middle of four letters is the one typo that spoils both ends.
        keys += (f"<{word[0]}{word[2]}",)
    least = _FAR_COMMONER * len(index.notes_in(row for row, _ in found))
    own = {row.term for row, _ in found}
    lists = (index.spelling_list(key).items() for key in keys)
    known = {term: n for each in lists for term, n in each if n >= least and term not in own}
    for edits in (1, 2) if len(word) >= _MIN_LENGTH_FOR_TWO_EDITS and not found else (1,):
        if near := within_edits(word, known.keys(), edits):
            return _commonest(near, known)[:_MAX_CORRECTIONS]
    return []


def _compounds(index: IndexReader, tail: str) -> Rows:
    """Return the longer words that end in this one."""
    keys = spelling_keys(tail) if len(tail) >= MIN_TAIL_LENGTH else ()
    known = index.spelling_list(keys[1]) if keys else {}
    longer = [term for term in known if len(term) >= MIN_HEAD_LENGTH + len(tail) and tail in term]
    terms = _commonest(longer, known)[:_MAX_COMPOUNDS]
    return [(row, _COMPOUND) for term in terms for row in index.rows(term) if row.term == term]


def _commonest(terms: list[str], counts: dict[str, int]) -> list[str]:
    return sorted(terms, key=lambda term: (-counts[term], term))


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
