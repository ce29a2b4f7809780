"""Dates as people write them."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:-(\d\d))?")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?)([./ -]) ?(\d\d?)\2 ?\d{4}")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")  # In seconds or milliseconds, from 2001 to 2033.
# The link to a daily note, and the `GMT` in `GMT+0100`, after which dateutil flips the sign.
_SURROUNDINGS = re.compile(r"^\[\[(?:[^|]*/)?|(?:\|.*)?\]\]$|(?<=\d )(?:GMT|UTC)(?=[+-])")
_GERMAN_MONTHS = {
    "januar": "january", "jänner": "january", "februar": "february", "märz": "march",
    "mär": "march", "mai": "may", "juni": "june", "juli": "july", "oktober": "october",
    "okt": "october", "dezember": "december", "dez": "december",
}  # fmt: skip
_WORD = re.compile(r"[^\W\d]+")
_SEPARATORS = str.maketrans("年月日년월일_", "--    -")
_LONGEST = 120


@dataclass(frozen=True, slots=True)
class Date:
    moment: datetime
    """In the writer's own time zone, or in UTC if none was given."""
    precision: Literal["year", "month", "day"] = "day"

    def __str__(self) -> str:
        """The date in ISO form, as exact as it was written."""
        return self.moment.date().isoformat()[: {"year": 4, "month": 7, "day": 10}[self.precision]]


def read_date(text: str) -> Date:
    """Raises ValueError, with the cause, rather than guess."""
    if len(text) > _LONGEST:
        raise ValueError("is not a date")
    text = _SURROUNDINGS.sub("", text.strip()).translate(_SEPARATORS).strip("- ")
    try:
        if unix_time := _UNIX_TIME.fullmatch(text):
            return Date(datetime.fromtimestamp(int(unix_time[1]), UTC))
        if rough := _YEAR_OR_MONTH.fullmatch(text):
            moment = datetime(int(rough[1]), int(rough[2] or 1), 1, tzinfo=UTC)
            return Date(moment, "month" if rough[2] else "year")
        return Date(_zoned(datetime.fromisoformat(text)))
    except ValueError:
        return _read_free_form(text)


def _read_free_form(text: str) -> Date:
    from dateutil import parser  # Slow to import, and most vaults have only ISO dates.

    numbers = _YEAR_LAST.search(text)
    day_first = bool(numbers and numbers[2] == ".")
    if numbers and not day_first and _either_is_a_month(int(numbers[1]), int(numbers[3])):
        raise ValueError("could have the day or the month first")
    if not re.search(r"\d{4}", text):
        raise ValueError("is not a date")
    english = _WORD.sub(lambda word: _GERMAN_MONTHS.get(word[0].lower(), word[0]), text)
    try:
        # What differs between two defaults was not written.
        first, second = (
            parser.parse(english, default=default, dayfirst=day_first, tzinfos=_fixed_offset)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
        first.utcoffset()  # Only now is an impossible offset refused.
    except (ValueError, ArithmeticError):  # dateutil reads numbers as decimals.
        raise ValueError("is not a date") from None
    if (first.year, first.month) != (second.year, second.month):
        raise ValueError("is not a date")
    return Date(_zoned(first), "day" if first.day == second.day else "month")


def _either_is_a_month(first: int, second: int) -> bool:
    return first != second and max(first, second) <= 12


def _fixed_offset(_name: str | None, offset: int | None) -> int:
    """Zone names are ambiguous, and their meaning must not depend on the machine."""
    return offset or 0


def _zoned(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
