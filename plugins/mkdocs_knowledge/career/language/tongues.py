"""The names of languages, in English and in German."""

from functools import cache

from babel import Locale

LANGUAGES = ("en", "de")
_SHORTEST_NAME = 4
_OTHER_NAMES = {"mandarin": "zh", "farsi": "fa"}


def language_code(name: str) -> str | None:
    return _codes().get(name.casefold())


def language_name(name: str, language: str) -> str:
    """What a CV in `language` calls it. A name that is not known stays as it is."""
    code = None if name.casefold() in _OTHER_NAMES else language_code(name)
    return str(Locale(language).languages[code]) if code else name


@cache
def _codes() -> dict[str, str]:
    return _OTHER_NAMES | {
        name.casefold(): code
        for language in LANGUAGES
        for code, name in Locale(language).languages.items()
        if len(code) == 2 and len(name) >= _SHORTEST_NAME
    }
