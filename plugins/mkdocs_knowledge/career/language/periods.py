"""Finds dates and periods in English and German text."""

import re
from datetime import date
from typing import NamedTuple

from mkdocs_knowledge.career.entities.kinds import ONGOING, PRESENT
from mkdocs_knowledge.text.dates import read_date

_MONTH = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|märz?|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?"
    r"|aug(?:ust)?|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)\b\.?"
)
_YEAR = r"(?:19|20)\d\d"
_SEASON = r"(?:spring|summer|autumn|fall|winter|sommer|herbst|frühjahr) "
_DATE = (
    rf"(?:\d\d?[./]\d\d?[./]{_YEAR}|{_YEAR}[-/.](?:0[1-9]|1[0-2])(?:-[0-3]\d)?(?![./\d])"
    rf"|(?:0?[1-9]|1[0-2]) ?[./] ?{_YEAR}|(?:0[1-9]|1[0-2])/\d\d"
    rf"|{_MONTH},? ?(?:{_YEAR}|['’]\d\d)|(?:{_SEASON})?{_YEAR})"
)
_NOW = "|".join([*sorted(ONGOING), "date", "currently", "jetzt", "dato", "laufend"])
DASH = r"\s*(?:[-‐‑–—‒−→]+|to|until|till|bis)\s*"
PERIOD = re.compile(
    rf"(?i)(?<![\w./])(?:(?P<since>since|seit|ab) |from |von )?"
    rf"(?P<start>{_DATE}|{_MONTH}(?={DASH}{_MONTH})|\d\d(?={DASH}\d\d[./]{_YEAR}))"
    rf"(?:{DASH}(?:(?P<end>{_DATE}|\d\d)|(?P<now>{_NOW})))?(?!\w)"
)


class Period(NamedTuple):
    """A start and an end, in ISO form."""

    start: str
    end: str
    """`present`, a date, or nothing if a single date was given."""


def readings(found: re.Match[str]) -> list[Period]:
    """Return what a match of `PERIOD` can mean: `03/04/2020` has two readings."""
    start, end = found["start"], found["end"] or ""
    if len(end) == 2:
        end = re.findall(_YEAR, start)[0][:2] + end if re.search(_YEAR, start) else ""
    if not re.search(r"\d\d\d|[/'’]", start):  # "Jan - Mar 2020"
        start += ("/" if start.isdigit() else " ") + end[-4:]
    is_open = found["now"] or (found["since"] and not end)
    periods = [
        Period(first, PRESENT if is_open else last)
        for day_first in (True, False)
        if (first := _iso(start, day_first)) is not None
        if (last := _iso(end, day_first)) is not None
    ]
    years = re.fullmatch(r"(\d\d)(\d\d)[-/](\d\d)", found[0])
    if years and int(years[3]) > int(years[2]):  # "2011-12"
        periods.append(Period(years[1] + years[2], years[1] + years[3]))
    return list(dict.fromkeys(periods))


def _iso(text: str, day_first: bool) -> str | None:
    text = re.sub(rf"(?i){_SEASON}", "", text)
    text = re.sub(r"^(\d\d/|\D+)(\d\d)$", lambda short: short[1] + _in_full(short[2]), text)
    if numbers := re.fullmatch(r"(\d\d?)/(\d\d?)/(\d{4})", text):
        day, month = numbers.group(1, 2) if day_first else numbers.group(2, 1)
        text = f"{numbers[3]}-{month:0>2}-{day:0>2}" if int(month) <= 12 else "?"
    elif numbers := re.fullmatch(r"(\d\d?) ?[./] ?(\d{4})|(\d{4})[./](\d\d)", text):
        text = f"{numbers[2] or numbers[3]}-{numbers[1] or numbers[4]:0>2}"
    try:
        return text and str(read_date(re.sub(r"['’,]|(?<=[^\W\d])\.", " ", text)))
    except ValueError:
        return None


def _in_full(year: str) -> str:
    return ("20" if int(year) <= date.today().year % 100 + 10 else "19") + year
