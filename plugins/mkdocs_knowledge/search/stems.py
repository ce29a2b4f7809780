"""Which terms are forms of one word. Decided at build time, so no reader needs a stemmer."""

from collections.abc import Iterable, Mapping

from Stemmer import Stemmer  # type: ignore[import-not-found]

from mkdocs_knowledge.search.analyser import fold

_SNOWBALL_CODES = {"nb": "no", "nn": "no", "sh": "sr"}


def stems(words: Iterable[str], accented: Mapping[str, str], language: str) -> dict[str, str]:
    terms = list(words)
    stemmed = _stemmer(language).stemWords([accented.get(term, term) for term in terms])
    return {term: fold(stem) or term for term, stem in zip(terms, stemmed, strict=True)}


def _stemmer(language: str) -> Stemmer:
    code = language.replace("_", "-").partition("-")[0].lower()
    try:
        return Stemmer(_SNOWBALL_CODES.get(code, code), maxCacheSize=0)
    except (KeyError, UnicodeError):
        # Chinese, Japanese and others have no stemmer, but their notes hold English words.
        return Stemmer("en", maxCacheSize=0)
