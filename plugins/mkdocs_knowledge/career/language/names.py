"""The names of languages, jobs and companies, in English and German."""

import re
from collections.abc import Iterable
from functools import cache

from babel import Locale

LANGUAGES = ("en", "de")
LEGAL_FORM = re.compile(
    r",? (?:g?GmbH(?: & Co\. KG)?|AG|SE|AB|KG|LLC|plc|(?:Inc|Ltd|Corp|e\. ?V|B\.V)\.?)$"
)
JOB = re.compile(
    r"(?i)\b(?:accountant|administrator|advis[eo]r|analyst|architect|assistant|c[etfoi]o|chief"
    r"|consultant|coordinator|designer|developer|director|editor|engineer|executive|founder|head"
    r"|intern|lawyer|lead|lecturer|manager|nurse|officer|physician|president|professor|programmer"
    r"|researcher|scientist|specialist|teacher|technician|trainee|vp|writer)\b"
    r"|(?:entwickler|leiter|berater|ingenieur|referent|mitarbeiter|architekt|praktikant|manager"
    r"|assistent|techniker|gründer|dozent)(?:in)?\b"
)

_SHORTEST_NAME = 4
_OTHER_NAMES = {"mandarin": "zh", "farsi": "fa"}
_GERMAN = frozenset("und der die das mit für wir sie du von im oder eine bei kenntnisse".split())
_ENGLISH = frozenset("and the with for we you of to or our is are experience".split())


def language_code(name: str) -> str | None:
    """Return the code of a language that is named in English or German."""
    return _codes().get(name.casefold())


def language_name(name: str, language: str) -> str:
    """Translate the name of a language. An unknown name stays as it is."""
    code = None if name.casefold() in _OTHER_NAMES else language_code(name)
    return str(Locale(language).languages[code]) if code else name


def language_of(texts: Iterable[str]) -> str:
    """Return `de` or `en`, by which has more of its commonest words in the texts."""
    words = [word for text in texts for word in re.findall(r"\w+", text.lower())]
    return "de" if sum((word in _GERMAN) - (word in _ENGLISH) for word in words) > 0 else "en"


def without_legal_form(organization: str) -> str:
    return LEGAL_FORM.sub("", organization)


@cache
def _codes() -> dict[str, str]:
    return _OTHER_NAMES | {
        name.casefold(): code
        for language in LANGUAGES
        for code, name in Locale(language).languages.items()
        if len(code) == 2 and len(name) >= _SHORTEST_NAME
    }
