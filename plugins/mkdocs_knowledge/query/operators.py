"""Operators, and access to the fields of values."""

import math
import operator
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from mkdocs_knowledge.query import dates
from mkdocs_knowledge.query.context import Evaluation
from mkdocs_knowledge.query.dates import Duration, Milliseconds
from mkdocs_knowledge.query.records import WHOLE_LINK, File, Page
from mkdocs_knowledge.query.values import (
    Link,
    Record,
    RowError,
    Value,
    check_length,
    identity,
    is_number,
    sort_key,
    type_of,
)

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a / b if b else a * math.inf,
    "%": lambda a, b: math.fmod(a, b) if b and math.isfinite(a) else math.nan,
}
_DATE_FIELDS: dict[str, Callable[[datetime], int]] = {
    **{name: operator.attrgetter(name) for name in "year month day hour minute second".split()},
    "millisecond": lambda moment: moment.microsecond // 1000,
    "week": lambda moment: moment.day // 7 + 1,
    "weekday": datetime.isoweekday,
    "weekyear": lambda moment: moment.isocalendar().week,
}
_DURATION_FIELDS = {n: at for at, unit in enumerate(Duration._fields) for n in (unit, unit[:-1])}


def comparable(context: Evaluation, value: Value) -> Value:
    """In a base, a text stands for the date, the link or the tag that it spells."""
    if not (context.is_base and isinstance(value, str)):
        return value
    if value.endswith("]]") and WHOLE_LINK.fullmatch(value):
        return context.link(value)
    day = len(value) > 7 and dates.parse_date(value.replace(" ", "T"))
    return day or value.removeprefix("#")


def key_of(context: Evaluation, value: Value) -> Any:
    """Return what the values that are equal to this one have in common."""
    return identity(comparable(context, value))


def operate(context: Evaluation, sign: str, left: Value, right: Value) -> Value:
    if sign in ("=", "!="):
        return bool(key_of(context, left) == key_of(context, right)) is (sign == "=")
    if sign in _ORDERINGS:
        if context.is_base and None in (left, right):
            return False
        keys = (sort_key(comparable(context, each)) for each in (left, right))
        return _ORDERINGS[sign](*keys)
    if is_number(left) and is_number(right):
        return _ARITHMETIC[sign](float(left), float(right))
    if context.is_base and type(left) is datetime and isinstance(right, str):
        right = dates.parse_duration(right.strip()) or right
    result = _with_time(context, sign, left, right)
    return _with_others(context, sign, left, right) if result is None else result


def _with_time(context: Evaluation, sign: str, left: Value, right: Value) -> Value:
    match type_of(left), sign, type_of(right):
        case "date", "-", "date" if context.is_base:
            return Milliseconds((left - right) / timedelta(milliseconds=1))
        case "date", "-", "date":
            return dates.difference(left, right)
        case "date", "+" | "-", "duration":
            return dates.add_duration(left, right.scaled(1 if sign == "+" else -1))
        case "date", "+" | "-", "number" if context.is_base:
            return left + timedelta(milliseconds=right if sign == "+" else -right)
        case ("duration", "+", "date") | ("number", "*", "duration"):
            return _with_time(context, sign, right, left)
        case "duration", "+" | "-", "duration":
            return Duration(*map(_ARITHMETIC[sign], left, right))
        case "duration", "*" | "/", "number":
            return left.scaled(right if sign == "*" else 1 / right)
    return None


def _with_others(context: Evaluation, sign: str, left: Value, right: Value) -> Value:
    match type_of(left), sign, type_of(right):
        case ("string", "+", _) | (_, "+", "string"):
            return context.text(left) + context.text(right)
        case ("string", "*", "number") | ("number", "*", "string"):
            return repeat(*((left, right) if isinstance(left, str) else (right, left)))
        case "array", "+", "array":
            return left + right
        case "object", "+", "object":
            return left | right
        case ("null", _, "null" | "date") | ("date", _, "null"):
            return None
        case ("null", _, _) | (_, _, "null") if context.is_base:
            return None
    raise RowError(f"`{type_of(left)} {sign} {type_of(right)}` has no meaning")


def repeat(text: str, times: float) -> str:
    check_length(len(text) * times)
    return text * int(times)


def field(context: Evaluation, owner: Value, key: Value) -> Value:
    """Return `owner[key]`. What does not exist is null."""
    if isinstance(key, str):
        return _named_field(context, owner, key)
    if not is_number(key) or not math.isfinite(key):
        return None
    if isinstance(owner, list | str):
        first = -len(owner) if context.is_base else 0
        return owner[int(key)] if first <= key < len(owner) else None
    return _named_field(context, owner, context.text(key))


def _named_field(context: Evaluation, owner: Value, name: str) -> Value:
    if isinstance(owner, Record):
        return _in_base(owner, name) if context.is_base else owner.get(name)
    if type(owner) is Link:
        page = context.catalog.follow(owner)
        return page and _named_field(context, page, name)
    if context.is_base and name == "length" and isinstance(owner, list | str):
        return len(owner)
    if type(owner) is list:
        context.spend(len(owner))
        return [_named_field(context, item, name) for item in owner]
    if type(owner) is datetime and name in _DATE_FIELDS:
        return _DATE_FIELDS[name](owner)
    if type(owner) in (Duration, Milliseconds) and name in _DURATION_FIELDS:
        return owner.total(_DURATION_FIELDS[name])
    return owner.get(name) if type(owner) is dict else None


def _in_base(record: Record, name: str) -> Value:
    """A base knows no inline fields, and takes a property's name in any case."""
    if isinstance(record, File):
        return record.get("etags" if name == "tags" else name)
    if not isinstance(record, Page) or name == "file":
        return record.get(name)
    if name in record.properties or name == "note":
        return record.properties.get(name) if name != "note" else record
    return record.folded_properties.get(name.lower())
