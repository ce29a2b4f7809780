"""Finds action items and their deadlines by English and German cues."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta

from mkdocs_knowledge.ingest.enrichment.models import ActionGuess
from mkdocs_knowledge.text import phrases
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

PERSON_NAME = r"[A-ZÀ-Þ][a-zß-ÿ]+(?:[ -][A-ZÀ-Þ][a-zß-ÿ]+){0,2}"

FindPerson = Callable[[str], str | None]
"""The full name of someone whom the vault or the text knows."""

_CERTAIN, _LIKELY, _POSSIBLE = 0.9, 0.75, 0.5
_LONGEST_SENTENCE = 300
_SECTION = re.compile(
    r"(?:#+ )?(?:action (?:items?|points?)|actions|next steps|to-?dos?|tasks|follow-?ups?"
    r"|aufgaben|nächste schritte|maßnahmen|offene punkte):?",
    re.IGNORECASE,
)
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) (?:\[(?P<box>.)\] )?")
_LABEL = re.compile(
    r"(?:to-?do|action(?: item)?|task|aufgabe|follow-?up)\s?:\s*|(?-i:TODO) ", re.IGNORECASE
)
_ASSIGNEE = re.compile(
    rf"@(?P<handle>[\w-]+)|^(?P<name>{PERSON_NAME})\b|\((?P<bracketed>{PERSON_NAME})[,)]"
)
_COMMITMENT = re.compile(
    rf"{PERSON_NAME} (?:will|to|should|must|needs to|has to|agreed to|is going to"
    r"|wird|soll|muss|übernimmt|kümmert sich) "
)
_REQUEST = re.compile(
    r"\b(?:please|bitte|(?:can|could) you|kannst du|könnten? sie|i will|i'll|we will|ich werde)\b",
    re.IGNORECASE,
)
_REMINDER = re.compile(
    r"\b(?:(?:i|we) (?:need|have) to|remember to|don['’]t forget|ich muss|wir müssen"
    r"|nicht vergessen)\b",
    re.IGNORECASE,
)
_AFTER_A_NUMBER = re.compile(r"(?<=\d\.) ")
_GLUE = "\0"


def deadline_in(sentence: str, today: date) -> date | None:
    """Return the date that a sentence names, or None if there is none or it is ambiguous."""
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


def sentences(line: str) -> list[str]:
    """Return a line's sentences. None ends after a number, so that "bis 3. März" stays whole."""
    glued = _AFTER_A_NUMBER.sub(_GLUE, line)
    return [sentence.replace(_GLUE, " ") for sentence in phrases.sentences(glued)]


def find_actions(lines: Sequence[str], today: date, person: FindPerson) -> Iterator[ActionGuess]:
    """Yield the action items in lists, after labels and in prose."""
    in_section = False
    for line in lines:
        item = _ITEM.match(line)
        text = line[item.end() :] if item else line
        label = _LABEL.match(text)
        if not item:
            in_section = bool(_SECTION.fullmatch(line))
        if item and item["box"] not in (None, " "):
            continue
        if label or (item and (in_section or item["box"])):
            if text := text[label.end() if label else 0 :]:
                yield _action(text, _CERTAIN, today, person)
        elif not line.startswith(("#", ">", "|")):
            yield from _in_prose(text, today, person)


def _in_prose(text: str, today: date, person: FindPerson) -> Iterator[ActionGuess]:
    """Yield requests and commitments. Only those with a known person or a deadline are likely."""
    for sentence in sentences(text):
        is_commitment, is_reminder = _COMMITMENT.match(sentence), _REMINDER.search(sentence)
        if len(sentence) <= _LONGEST_SENTENCE and (
            is_commitment or is_reminder or _REQUEST.search(sentence)
        ):
            action = _action(sentence, _LIKELY, today, person)
            is_firm = action.assignee if is_commitment else is_reminder or action.deadline
            yield action if is_firm else _action(sentence, _POSSIBLE, today, person)


def _action(text: str, confidence: float, today: date, person: FindPerson) -> ActionGuess:
    assignee = None
    for owner in _ASSIGNEE.finditer(text):
        if assignee := person(owner[owner.lastindex or 0]) or owner["handle"]:
            text = text.removeprefix(f"{owner[0]}:").strip()
            break
    deadline = str(day) if (day := deadline_in(text, today)) else None
    return ActionGuess(text.rstrip("."), confidence, assignee, deadline)
