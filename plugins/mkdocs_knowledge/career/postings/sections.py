"""Tells a posting's parts by their headings, in English and in German."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from mkdocs_knowledge.career.language.grammar import is_title
from mkdocs_knowledge.career.language.lexicon import Lexicon
from mkdocs_knowledge.career.reading.lines import Line, read_line


class Section(Enum):
    UNKNOWN = auto()
    REQUIRED = auto()
    OPTIONAL = auto()
    TASKS = auto()
    OTHER = auto()


# The first that fits wins: "Preferred qualifications" are optional.
_HEADINGS = {
    Section.OPTIONAL: r"nice[ -]to[ -]haves?|good to have|bonus (?:points|skills|if)|^bonus$"
    r"|preferred|desir(?:able|ed)|\bplus(?:es)?\b|stand out|even better|extra credit|optional"
    r"|great if|wünschenswert|von vorteil|pluspunkt|idealerweise|punkte[ns]|kann-",
    Section.OTHER: r"benefits?|perks|we offer|our offer|in it for you|you(?:.ll| will)? get|salary"
    r"|compensation|about (?!you|the (?:role|job|position))|who we are|why (?:join|work|us)|apply"
    r"|application|(?:hiring|interview) process|equal opp|diversity|contact|our (?:values|culture)"
    r"|(?:similar|related|other|more) jobs|bieten|unser angebot|vorteile|über uns|wer wir sind"
    r"|warum|bewerbung|kontakt|ansprechp|freuen|interess|(?:weitere|ähnliche) (?:jobs|stellen)",
    Section.REQUIRED: r"requirements?|required|qualifi[ck]ation|must[ -]haves?|essential|skills"
    r"|about you|who you are|you(?:.ll| will| should)? (?:bring|need|have)|looking for|we expect"
    r"|we need|profile?\b|ideal candidate|your (?:background|experience|toolkit)|good fit|if you$"
    r"|^you$|what it takes|anforderung|voraussetzung|mitbring|bring\w+ (?:du|sie) mit"
    r"|erwarten wir|wir erwarten|zeichnet|auszeichnet|wünschen|überzeug|kenntnisse$|muss-"
    r"|wir suchen$",
    Section.TASKS: r"responsibilit|duties|tasks|(?:the|your) (?:role|job|mission|impact)"
    r"|you(?:.ll| will) (?:do|be|work)|day[ -]to[ -]day|stack|aufgabe|tätigkeit|erwartet"
    r"|(?:deine|ihre|die) (?:rolle|mission)|verantwortung$",
}
_HEADING_PATTERNS = {
    section: re.compile(words, re.IGNORECASE) for section, words in _HEADINGS.items()
}
_LOST_BREAK = re.compile(r" (?=• )|(?<=[a-z)]\.) (?=[A-Z][\w’' -]{2,30}:)")
_LONGEST_HEADING, _LONGEST_BARE_HEADING, _LONGEST_TITLE = 9, 5, 16
"""In words."""


def in_sections(lines: Sequence[Line]) -> Iterator[tuple[Section, Line]]:
    section, in_list = Section.UNKNOWN, False
    for line in _taken_apart(lines):
        label, colon, rest = line.text.partition(": ")
        if (opened := _opened_by(line)) is not None:
            section, in_list = opened, False
        elif colon and len(label.split()) <= _LONGEST_BARE_HEADING and (own := _named(label)):
            yield own, line._replace(text=rest)
        else:
            # What follows a list is no longer a part of it.
            is_after = in_list and not line.bullet and section is not Section.OTHER
            yield Section.UNKNOWN if is_after else section, line
            in_list = in_list or line.bullet


def _taken_apart(lines: Sequence[Line]) -> Iterator[Line]:
    """A posting that was pasted may have lost its line breaks."""
    for line in lines:
        first, *others = _LOST_BREAK.split(line.text)
        yield line._replace(text=first)
        yield from map(read_line, others)


def _opened_by(line: Line) -> Section | None:
    length, named = len(line.text.split()), _named(line.text.rstrip(":"))
    if line.bullet or ": " in line.text:
        return None
    if line.text.endswith(":") or (line.bold and named):
        return named if length <= _LONGEST_HEADING * 2 else None
    if (line.heading or (line.text.isupper() and named)) and length <= _LONGEST_HEADING:
        return named or Section.UNKNOWN
    is_bare = length <= _LONGEST_BARE_HEADING and not re.search(r"[.,]", line.text)
    return named if is_bare and not _is_a_demand(line.text) else None


def _is_a_demand(text: str) -> bool:
    """As a list's items are, once their bullets are lost: "Strong SQL skills"."""
    return bool(
        re.search(r"(?i)^(?:strong|good|excellent|solid|sehr|gute)\b(?! to)|\w-?kenntnisse", text)
        or (re.search(r"(?i)\b(?:skills|required|preferred|plus|vorteil)$", text) and _names(text))
    )


def _names(text: str) -> bool:
    return bool(Lexicon().things_in(text))


def _named(heading: str) -> Section | None:
    return next((each for each, words in _HEADING_PATTERNS.items() if words.search(heading)), None)


def title_of(lines: Sequence[Line]) -> str:
    top = sorted(lines[:6], key=lambda line: (not is_title(line.text), not line.heading))
    titles = (
        line.text.replace("\t", " ")
        for line in top
        if len(line.text.split()) <= _LONGEST_TITLE and not line.bullet and not _opened(line)
    )
    return re.sub(r"(?i)^(?:job title|title|position|stelle): ", "", next(titles, ""))


def _opened(line: Line) -> bool:
    return _opened_by(line) not in (None, Section.UNKNOWN) and len(line.text.split()) < 3
