"""Parses a query into words, phrases, exclusions and filters. Every string is valid."""

import re
from typing import Literal, NamedTuple

from mkdocs_knowledge.text import tokens

MAX_QUERY_LENGTH = 256
MAX_WORDS = 32

# `--flag` is text. So is a phrase with no closing quote yet, since it is still being typed.
_CLAUSE = re.compile(
    r'(-(?!-))?(?:(tag|category|path):\s*)?(?:"([^"]*)"|([^\s"]+))', flags=re.IGNORECASE
)
_CURLY_QUOTES = re.compile("[“”„]")

MatchMode = Literal["exact", "forms", "completions"]
"""Matches the word itself, also its inflections, or also the words that it begins."""


class QueryWord(NamedTuple):
    """A word of a query, and how loosely it matches."""

    text: str
    mode: MatchMode


class Phrase(NamedTuple):
    """Words that must, or must not, occur in order. `key` is their `phrase_key`."""

    key: str
    words: list[QueryWord]
    excluded: bool


class Filter(NamedTuple):
    """A filter on `tag`, `category` or `path`. A path with a leading `/` starts at the root."""

    field: str
    value: str
    excluded: bool = False


class Query(NamedTuple):
    """A parsed query."""

    words: list[QueryWord]
    excluded: list[QueryWord]
    phrases: list[Phrase]
    filters: list[Filter]
    typed: list[str]
    """The words as they were typed, to compare with whole titles."""


def parse(text: str) -> Query:
    """Parse a query. Its last word also matches as a prefix."""
    query = Query([], [], [], [], [])
    for clause in _CLAUSE.finditer(_CURLY_QUOTES.sub('"', text[:MAX_QUERY_LENGTH])):
        minus, field, quoted, bare = clause.groups("")
        if field:
            query.filters.append(Filter(field.lower(), quoted or bare, bool(minus)))
        else:
            _add_text(query, quoted or bare, quoted=bool(quoted), excluded=bool(minus))
    return query._replace(words=_distinct(_complete_last(query.words))[:MAX_WORDS])


def free_text(text: str) -> str:
    """Return the whole query without its filters and exclusions."""
    clauses = (clause.groups("") for clause in _CLAUSE.finditer(_CURLY_QUOTES.sub('"', text)))
    return " ".join(quoted or bare for minus, field, quoted, bare in clauses if not minus + field)


def _add_text(query: Query, text: str, *, quoted: bool, excluded: bool) -> None:
    typed = tokens.words(text)
    is_phrase = quoted or (excluded and len(_words(typed, "exact")) > 1)
    words = _words(typed, "exact" if is_phrase else "forms")
    if is_phrase and words:
        query.phrases.append(Phrase(tokens.phrase_key(text), words, excluded))
    elif excluded:
        query.excluded.extend(words)
    if not excluded:
        query.words.extend(words)
        query.typed.extend(typed)


def _words(typed: list[str], mode: MatchMode) -> list[QueryWord]:
    words = []
    for text in typed:
        if not tokens.is_unspaced(text):
            words.append(QueryWord(text, mode))
        elif pairs := tokens.pairs(text)[:-1]:
            words += [QueryWord(pair, "exact") for pair in pairs]
        else:
            # A lone character is found through the pairs that it starts.
            words.append(QueryWord(text, "completions"))
    return words


def _complete_last(words: list[QueryWord]) -> list[QueryWord]:
    if words and words[-1].mode == "forms":
        return [*words[:-1], QueryWord(words[-1].text, "completions")]
    return words


def _distinct(words: list[QueryWord]) -> list[QueryWord]:
    return list({(tokens.normalize(word.text), word.mode): word for word in words}.values())
