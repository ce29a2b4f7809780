"""Finds the action items that a text marks as such, with their assignees and deadlines."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta

from mkdocs_knowledge.ingest.enrichment.models import ActionGuess
from mkdocs_knowledge.text.dates import read_date

_WEEKDAYS = (
    "monday tuesday wednesday thursday friday saturday sunday "
    "montag dienstag mittwoch donnerstag freitag samstag sonntag"
).split()
_DAYS_AHEAD = {"today": 0, "heute": 0, "tomorrow": 1, "morgen": 1, "übermorgen": 2}
_MONTH = r"(?:jan|feb|mar|mär|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_DEADLINE = re.compile(
    r"\b(?:by|until|before|due|deadline|bis|frist|spätestens):?(?: on| zum| am)? (?:"
    r"(?P<full>\d{4}-\d\d-\d\d|\d{1,2}[./]\d{1,2}[./]\d{4})"
    rf"|(?P<spelt>{_DAY} {_MONTH}|{_MONTH} {_DAY}|\d\d?\.\d\d?\.)(?:,? (?P<year>\d{{4}}))?"
    rf"|(?P<weekday>{'|'.join(_WEEKDAYS)})|(?P<near>{'|'.join(_DAYS_AHEAD)}))(?!\w)"
)

_NAME = r"[A-ZÀ-Þ][a-zß-ÿ]+(?:[ -][A-ZÀ-Þ][a-zß-ÿ]+){0,2}"

FindPerson = Callable[[str], str | None]
"""The full name of someone whom the vault or the text knows."""

_SECTION = re.compile(r"(?:#+ )?(?i:action[ -](?:items?|points?)|to[ -]?dos?|to-do list):?")
# In a guide or an article, these head advice or a description.
_SECTION_OF_MINUTES = re.compile(
    r"(?:#+ )?(?i:actions|next steps|tasks|follow-?ups?|aufgaben|nächste schritte|maßnahmen):?"
)
_NOTHING = re.compile(r"(?i:none|n/?a|keine|nothing|tbd|no action.*)?\W*")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) (?:\[(?P<box>.)\] )?")
_LABEL = re.compile(r"(?:(?i:to-?do|action item)|ACTION)\s?:\s*|TODO ")
_LABEL_OF_MINUTES = re.compile(r"(?i:action|task|aufgabe):\s*")
_ASSIGNEE = re.compile(
    rf"(?<!\w)@(?P<handle>[\w-]+)|^(?P<name>{_NAME})\b|\((?P<bracketed>{_NAME})[,)]"
)


def find_actions(
    lines: Sequence[str], today: date, person: FindPerson, *, is_minutes: bool
) -> Iterator[ActionGuess]:
    """Yield the check boxes, the lines after `TODO`, and the lists under `Action items`."""
    in_section = False
    for line in lines:
        item = _ITEM.match(line)
        text = line[item.end() :] if item else line
        label = _LABEL.match(text) or (_LABEL_OF_MINUTES.match(text) if is_minutes else None)
        if not item:
            heads_minutes = is_minutes and _SECTION_OF_MINUTES.fullmatch(line)
            in_section = bool(_SECTION.fullmatch(line) or heads_minutes)
        if item and item["box"] not in (None, " "):
            continue
        text = text[label.end() if label else 0 :]
        if (label or (item and (in_section or item["box"]))) and not _NOTHING.fullmatch(text):
            yield _action(text, today, person)


def _action(text: str, today: date, person: FindPerson) -> ActionGuess:
    assignee = deadline = None
    for owner in _ASSIGNEE.finditer(text):
        if assignee := person(owner[owner.lastindex or 0]) or owner["handle"]:
            text = text.removeprefix(f"{owner[0]}:").strip()
            break
    with suppress(ValueError, OverflowError):  # The date is ambiguous, or there is no such day.
        deadline = str(_day(due, today)) if (due := _DEADLINE.search(text.lower())) else None
    return ActionGuess(text.rstrip("."), 1, assignee, deadline)


def _day(due: re.Match[str], today: date) -> date:
    if due["weekday"]:
        return today + timedelta((_WEEKDAYS.index(due["weekday"]) - today.weekday() - 1) % 7 + 1)
    if due["near"]:
        return today + timedelta(_DAYS_AHEAD[due["near"]])
    if due["full"]:
        return read_date(due["full"]).moment.date()
    gap = "" if due["spelt"].endswith(".") else " "
    day = read_date(f"{due['spelt']}{gap}{due['year'] or today.year}").moment.date()
    return day if due["year"] or day >= today else day.replace(year=day.year + 1)
