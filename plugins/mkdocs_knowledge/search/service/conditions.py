"""Conditions on a note's properties, date and path."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from mkdocs_knowledge.paths import fold
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.text.dates import Date, read_date

_CONDITION = re.compile(r"(?P<key>[^=!]*[^=!\s])\s*(?:(?P<negated>!?)=(?P<value>.*))?", re.DOTALL)
_AGO = re.compile(r"(\d{1,4}) ?([dw])", re.IGNORECASE)
_DAYS = {"d": 1, "w": 7}


class _Condition(NamedTuple):
    key: str
    value: str | None
    negated: bool

    def matches(self, properties: Mapping[str, Sequence[str]]) -> bool:
        values = properties.get(self.key, ())
        return (bool(values) if self.value is None else self.value in values) != self.negated


@dataclass(frozen=True)
class Conditions:
    """What `--where`, `--since`, `--until` and a list of paths require of a note."""

    where: tuple[_Condition, ...]
    since: str
    until: str
    """In ISO form, as exact as they were given."""
    paths: frozenset[str] | None

    def __bool__(self) -> bool:
        return self.need_properties or self.paths is not None

    @property
    def need_properties(self) -> bool:
        return bool(self.where or self.since or self.until)

    def match(self, day: str, properties: Mapping[str, Sequence[str]]) -> bool:
        """Whether a note passes. A month or a year is in the span if any day of it is."""
        in_span = day[: len(self.since)] >= self.since[: len(day)] and (
            day[: len(self.until)] <= self.until[: len(day)]
        )
        is_dated = bool(day) or not (self.since or self.until)
        return is_dated and in_span and all(each.matches(properties) for each in self.where)


def read_conditions(
    where: Iterable[str],
    since: date | str | None,
    until: date | str | None,
    paths: Iterable[str] | None,
) -> Conditions:
    """Parse the conditions as they were typed, or raise UsageError."""
    among = None if paths is None else frozenset(paths)
    return Conditions(tuple(map(_condition, where)), _day(since), _day(until), among)


def normalize_value(text: str) -> str:
    """Return the form in which property names and values are compared."""
    return fold(" ".join(text.split()))


def _condition(typed: str) -> _Condition:
    if not (parts := _CONDITION.fullmatch(typed.strip())):
        raise UsageError(f"`{typed}` is no condition. Write KEY=VALUE, KEY!=VALUE or KEY.")
    value = normalize_value(parts["value"] or "")
    # `KEY=` asks for the notes where it is empty.
    asks_for_none = parts["value"] is not None and not value
    return _Condition(
        normalize_value(parts["key"]), value or None, bool(parts["negated"]) != asks_for_none
    )


def _day(given: date | str | None) -> str:
    return str(parse_day(str(given))) if given else ""


def parse_day(given: str) -> Date:
    """Parse a value of `--since` or `--until`: a date, or days or weeks ago."""
    if ago := _AGO.fullmatch(given.strip()):
        given = str(date.today() - timedelta(int(ago[1]) * _DAYS[ago[2].lower()]))
    try:
        return read_date(given)
    except ValueError as error:
        raise UsageError(f"`{given}` {error}. Write it as 2026-03-01, 2026-03 or 7d.") from None
