"""Finds the deadline in an English or a German sentence. An ambiguous date is none."""

import re
from contextlib import suppress
from datetime import date, timedelta

from mkdocs_knowledge.text.dates import read_date

_WEEKDAYS = (
    "monday tuesday wednesday thursday friday saturday sunday "
    "montag dienstag mittwoch donnerstag freitag samstag sonntag"
).split()
_DAYS_AHEAD = {"today": 0, "heute": 0, "tomorrow": 1, "morgen": 1, "übermorgen": 2}
_MONTH = r"(?:jan|feb|mar|mär|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_FULL = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d{1,2}[./]\d{1,2}[./]\d{4})\b")
_PARTIAL = re.compile(
    rf"\b(?:(?P<spelt>{_DAY} {_MONTH}|{_MONTH} {_DAY})\b|(?P<dotted>\d\d?\.\d\d?\.)(?!\d))"
    r"(?:,? (?P<year>\d{4})\b)?"
)
_WEEKDAY = re.compile(
    r"\b(?:by|until|before|due|on|next|bis|am|zum|nächsten|spätestens) "
    rf"({'|'.join(_WEEKDAYS)})\b"
)
_NEAR = re.compile(rf"(?<!guten )\b({'|'.join(_DAYS_AHEAD)})\b")


def deadline_in(sentence: str, today: date) -> date | None:
    text = sentence.lower()
    with suppress(ValueError, OverflowError):
        if full := _FULL.search(text):
            return read_date(full[0]).moment.date()
        if partial := _PARTIAL.search(text):
            return _next_such_day(partial, today)
        if weekday := _WEEKDAY.search(text):
            return today + timedelta((_WEEKDAYS.index(weekday[1]) - today.weekday() - 1) % 7 + 1)
        if near := _NEAR.search(text):
            return today + timedelta(_DAYS_AHEAD[near[1]])
    return None


def _next_such_day(partial: re.Match[str], today: date) -> date:
    start = partial["dotted"] or f"{partial['spelt']} "
    day = read_date(f"{start}{partial['year'] or today.year}").moment.date()
    return day if partial["year"] or day >= today else day.replace(year=day.year + 1)
