"""The kinds of value that entities hold, each as people type it."""

import re
import unicodedata
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, WithJsonSchema

from mkdocs_knowledge.career.entities.kinds import ID, ONGOING
from mkdocs_knowledge.paths import DEVICE
from mkdocs_knowledge.text.dates import read_date

_Item = TypeVar("_Item")

_LONGEST_ID = 100
_DATE_PATTERN = r"^\d{4}(-\d\d(-\d\d)?)?$"
_IN_WORDS = str.maketrans(
    {"+": "p", "#": "-sharp", "&": "-and-", "ä": "ae", "ö": "oe", "ü": "ue", "ø": "o", "ł": "l"}
    | {"ı": "i", "đ": "d", "æ": "ae"}
)


def id_for(name: str) -> str:
    """An id that keeps `C`, `C++` and `C#` apart. Empty if the name has no Latin letters."""
    spelt = unicodedata.normalize("NFC", name).casefold().translate(_IN_WORDS)
    letters = unicodedata.normalize("NFKD", re.sub(r"^\.", "dot", spelt))
    words = re.findall("[a-z0-9]+", re.sub("[\u0300-\u036f'’]", "", letters))
    found = "-".join(words)[: _LONGEST_ID - 10].rstrip("-")
    return f"{found}-1" if DEVICE.match(found) else found


def in_order(start: str | None, end: str | None) -> bool:
    """`2023-04` is not after `2023`: dates are compared as far as both are exact."""
    return not start or not end or start[: len(end)] <= end[: len(start)]


def _iso_date(typed: object) -> str:
    if isinstance(typed, list | dict):
        raise ValueError("is not a date")
    return str(read_date(str(typed)))


def _unless_ongoing(typed: object) -> object:
    return None if isinstance(typed, str) and typed.lower() in ONGOING else typed


def _as_list(typed: object) -> object:
    return [typed] if isinstance(typed, str) else typed


def _at_commas(typed: object) -> object:
    return list(filter(None, map(str.strip, typed.split(",")))) if isinstance(typed, str) else typed


def _as_choice(typed: object) -> object:
    return "-".join(typed.lower().split()) if isinstance(typed, str) else typed


def _email(typed: str) -> str:
    if not re.fullmatch(r"[^@\s]+@[^@\s.]+(?:\.[^@\s.]+)+", typed):
        raise ValueError("is not an email address")
    return typed


def _schema(**schema: object) -> WithJsonSchema:
    """An editor's YAML reader takes `2023` for a number, where we take it as typed."""
    return WithJsonSchema(schema)


Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1), _schema(type=["string", "number"])
]
Id = Annotated[
    str,
    StringConstraints(pattern=ID.pattern, max_length=_LONGEST_ID),
    _schema(type=["string", "integer"], pattern=ID.pattern),
]
Date = Annotated[
    str, BeforeValidator(_iso_date), _schema(type=["string", "integer"], pattern=_DATE_PATTERN)
]
"""`2023`, `2023-04` or `2023-04-15`, so that dates sort as text."""
End = Annotated[
    Date | None,
    BeforeValidator(_unless_ongoing),
    _schema(type=["string", "integer", "null"], pattern=f"{_DATE_PATTERN}|^present$"),
]
"""None while it goes on."""
Email = Annotated[Text, AfterValidator(_email)]
Years = Annotated[float, Field(ge=0, le=80)]
Many = Annotated[tuple[_Item, ...], BeforeValidator(_as_list)]
Ids = Annotated[tuple[Id, ...], BeforeValidator(_at_commas)]
Words = Annotated[tuple[Text, ...], BeforeValidator(_at_commas)]
Level = Annotated[
    Literal["beginner", "intermediate", "advanced", "expert"], BeforeValidator(_as_choice)
]
Category = Annotated[
    Literal["programming-language", "framework", "tool", "methodology", "soft-skill", "domain"],
    BeforeValidator(_as_choice),
]
