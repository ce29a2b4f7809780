"""Splits text into words, and words into normalized terms and their stems.

The browser has a twin of the tokenizer, and shared test vectors bind the two.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from Stemmer import Stemmer  # type: ignore[import-not-found]

MAX_TERM_LENGTH = 48

# Scripts whose words cannot be found by spaces: Thai, Lao, Burmese, Khmer, Korean, Japanese and
# Chinese. They are indexed as overlapping pairs of characters, which needs no dictionary.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u1049\u1100-\u11ff\u1780-\u17d3\u3005\u3041-\u30fa\u30fc-\u30ff"
    "\u3131-\u318e\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
# `\w` leaves out combining marks, which are the vowels of Indic scripts.
_WITH_MARKS = (*range(0x300, 0x3100), *range(0xA640, 0xAC00), *range(0xFB00, 0xFE30))
_MARKS = "".join(c for c in map(chr, _WITH_MARKS) if unicodedata.category(c)[0] == "M")
# Soft hyphens and joiners, which are inside a word but are not seen.
_INVISIBLE = "\u00ad\u200d\u2060"
_WORD = re.compile(
    rf"[{_UNSPACED}]+|[^\W_](?:[^\W{_UNSPACED}]+|[{_MARKS}{_INVISIBLE}]|\.(?<=[0-9]\.)(?=[0-9]))*"
    r"(?:(?:\+\+|#)(?![a-zA-Z0-9]))?"
)
_VERSION = re.compile(r"[0-9]+(?:\.[0-9]+)+")
_VERSION_PREFIX = re.compile(r"^[vV](?=[0-9]+\.)")
_STARTS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_PART_BOUNDARY = re.compile(r"[_+#.]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\ufe00-\ufe0f]")
_LETTERS = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ"}
)
_UNSEEN = str.maketrans("", "", _INVISIBLE)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})

_SAME_STEMMER = {"nb": "no", "nn": "no", "sh": "sr"}

_BYTES_PER_TOKEN = 3
"""English has about four and Chinese about three, so this errs towards too many tokens."""


class Token(NamedTuple):
    """A span of text, and the terms that it is indexed under."""

    start: int
    end: int
    terms: tuple[str, ...]


def words(text: str) -> list[str]:
    """Return the words as they are written. A run of an unspaced script is one word."""
    return _WORD.findall(text)


def is_unspaced(word: str) -> bool:
    """Whether the word is in a script that puts no spaces between words."""
    return _STARTS_UNSPACED.match(word) is not None


def lower(text: str) -> str:
    return unicodedata.normalize("NFKC", text.translate(_UNSEEN)).lower()


def normalize(text: str) -> str:
    """Remove the differences of case, accent and width."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", lower(text)))
    return unicodedata.normalize("NFC", bare).translate(_LETTERS)


def spellings(word: str) -> tuple[str, ...]:
    """Return the normalized word, and its German spelling without umlauts if that differs."""
    word = _bare_version(word)
    if word.isascii():
        return (word.lower()[:MAX_TERM_LENGTH],)
    both = (normalize(word), normalize(lower(word).translate(_UMLAUTS)))
    return tuple(dict.fromkeys(spelling[:MAX_TERM_LENGTH] for spelling in both if spelling))


def _bare_version(word: str) -> str:
    return _VERSION_PREFIX.sub("", word) if "." in word else word


def parts(word: str) -> list[str]:
    """Split a `snake_case`, `camelCase` or dotted word. A plain word has no parts."""
    pieces = _PART_BOUNDARY.split(word)
    if "." in word:
        pieces += [version for version in _VERSION.findall(word) if version != _bare_version(word)]
    return [piece for piece in pieces if piece] if len(pieces) > 1 else []


def pairs(run: str) -> list[str]:
    """Return a run's overlapping pairs of characters, and its last character alone."""
    folded = normalize(run)
    return [folded[start : start + 2] for start in range(len(folded))]


def terms(word: str) -> tuple[str, ...]:
    """Return the terms that a word is indexed under."""
    if is_unspaced(word):
        return tuple(pairs(word))
    found = spellings(word)
    for part in parts(word):
        found += spellings(part)
    return found


_recent_terms = lru_cache(maxsize=4096)(terms)


def tokenize(text: str) -> Iterator[Token]:
    """Yield each word, or each pair of characters in an unspaced script, with its position."""
    for match in _WORD.finditer(text):
        start, end = match.span()
        if is_unspaced(match[0]):
            for offset, pair in enumerate(pairs(match[0]), start):
                yield Token(min(offset, end - 1), min(offset + 2, end), (pair,))
        else:
            yield Token(start, end, _recent_terms(match[0]))


def phrase_key(text: str) -> str:
    """Return a key that contains another text's key if the text has its words in order."""
    units = (
        " ".join(normalize(word)) if is_unspaced(word) else normalize(_bare_version(word))
        for word in words(text)
    )
    return f" {' '.join(units)} "


def stems(words: Iterable[str], accented: Mapping[str, str], language: str) -> dict[str, str]:
    """Map each term to its stem. `accented` has the original spellings, which stemmers need."""
    terms = list(words)
    stemmed = _stemmer(language_code(language)).stemWords(
        [accented.get(term, term) for term in terms]
    )
    return {term: normalize(stem) or term for term, stem in zip(terms, stemmed, strict=True)}


def stem_set(text: str, stop_terms: frozenset[str] = frozenset()) -> frozenset[str]:
    """Return the English stems of a text's terms, without the given terms."""
    found = {term for word in words(text) for term in terms(word)}
    return frozenset(stems(found - stop_terms, {}, "en").values())


def language_code(tag: str) -> str:
    """Return the language of a tag such as `pt-BR`, without its region."""
    code = tag.replace("_", "-").partition("-")[0].lower()
    return _SAME_STEMMER.get(code, code)


def _stemmer(code: str) -> Stemmer:
    try:
        # The browser has only the older of the two Dutch stemmers.
        return Stemmer("dutch_porter" if code == "nl" else code, maxCacheSize=0)
    except (KeyError, UnicodeError):
        # Chinese, Japanese and others have no stemmer, but their notes hold English words.
        return Stemmer("en", maxCacheSize=0)


def estimated_tokens(text: str) -> int:
    """Estimate how many tokens a language model would count in a text."""
    return ceil(len(text.encode()) / _BYTES_PER_TOKEN)
