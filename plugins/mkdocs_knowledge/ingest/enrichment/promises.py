"""Finds action items by English and German cues."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date

from mkdocs_knowledge.ingest.enrichment.analysis import ActionGuess
from mkdocs_knowledge.ingest.enrichment.deadlines import deadline_in

NAME = r"[A-ZÀ-Þ][a-zß-ÿ]+(?:[ -][A-ZÀ-Þ][a-zß-ÿ]+){0,2}"

Person = Callable[[str], str | None]
"""The full name of someone whom the vault or the text knows."""

_CERTAIN, _LIKELY, _POSSIBLE = 0.9, 0.75, 0.5
_LONGEST = 300
_SECTION = re.compile(
    r"(?:#+ )?(?:action (?:items?|points?)|actions|next steps|to-?dos?|tasks|follow-?ups?"
    r"|aufgaben|nächste schritte|maßnahmen|offene punkte):?",
    re.IGNORECASE,
)
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) (?:\[(?P<box>.)\] )?")
_LABEL = re.compile(
    r"(?:to-?do|action(?: item)?|task|aufgabe|follow-?up)\s?:\s*|(?-i:TODO) ", re.IGNORECASE
)
_OWNER = re.compile(rf"@(?P<handle>[\w-]+)|^(?P<name>{NAME})\b|\((?P<bracketed>{NAME})[,)]")
_PLEDGE = re.compile(
    rf"{NAME} (?:will|to|should|must|needs to|has to|agreed to|is going to"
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
_SENTENCE_END = re.compile(r"(?<=[^\d][.!?])\s+(?=[A-ZÀ-Þ])")


def sentences(line: str) -> list[str]:
    return _SENTENCE_END.split(line)


def find_actions(lines: Sequence[str], today: date, person: Person) -> Iterator[ActionGuess]:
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


def _in_prose(text: str, today: date, person: Person) -> Iterator[ActionGuess]:
    """Prose is full of "will" and "please". It takes a known person or a deadline as well."""
    for sentence in sentences(text):
        is_pledge, is_reminder = _PLEDGE.match(sentence), _REMINDER.search(sentence)
        if len(sentence) <= _LONGEST and (is_pledge or is_reminder or _REQUEST.search(sentence)):
            action = _action(sentence, _LIKELY, today, person)
            is_firm = action.assignee if is_pledge else is_reminder or action.deadline
            yield action if is_firm else _action(sentence, _POSSIBLE, today, person)


def _action(text: str, confidence: float, today: date, person: Person) -> ActionGuess:
    assignee = None
    for owner in _OWNER.finditer(text):
        if assignee := person(owner[owner.lastindex or 0]) or owner["handle"]:
            text = text.removeprefix(f"{owner[0]}:").strip()
            break
    deadline = str(day) if (day := deadline_in(text, today)) else None
    return ActionGuess(text.rstrip("."), confidence, assignee, deadline)
