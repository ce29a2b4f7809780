"""Reads an English or German job posting. Each line is a requirement, or is kept as the rest."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from mkdocs_knowledge.career.language.names import JOB, language_of
from mkdocs_knowledge.career.reading.fetching import InputDocument
from mkdocs_knowledge.career.reading.lines import (
    DocumentLine,
    block_lines,
    html_blocks,
    read_line,
    text_lines,
)
from mkdocs_knowledge.convert.formats import Format
from mkdocs_knowledge.markup.nesting import check_html
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.text.phrases import sentences

REQUIREMENTS = 500
SENTENCE_CHARACTERS = 2_000

_STRUCTURED = ("qualifications", "skills", "experienceRequirements", "educationRequirements")
# The first that fits wins: "Preferred qualifications" are optional.
_HEADINGS = {
    "optional": r"nice[ -]to[ -]have|good to have|bonus (?:points|skills|if)|^bonus\W*$|preferred"
    r"|desir(?:able|ed)|\bplus(?:es)?\b|stand out|wünschenswert|von vorteil|pluspunkt",
    "required": r"require(?:ments|d)|qualifi[ck]ation|must[ -]have|about you\b|who you are"
    r"|you(?:.ll| will| should)? (?:bring|need|have)|looking for|profile?\b|skills|experience"
    r"|anforderung|voraussetzung|mitbring|bring\w+ (?:du|sie) mit",
    "other": r"benefit|perks|offer|salary|compensation|about|why|apply|process|responsibilit|tasks"
    r"|description"
    r"|you(?:.ll| will) (?:do|be|get)|bieten|angebot|über uns|bewerbung|aufgabe|erwartet",
}
_A_PLUS = re.compile(
    r"(?i)(?:\ba (?:\w+ )?(?:plus|bonus)|nice[ -]to[ -]have|preferred|von vorteil"
    r"|wünschenswert)\W*$"
)
_LONGEST_TITLE, _LONGEST_BARE_HEADING = 16, 5
"""In words."""


class Requirement(NamedTuple):
    text: str
    optional: bool = False


@dataclass(frozen=True)
class Posting:
    """A job posting, line by line."""

    title: str = ""
    language: str = "en"
    requirements: tuple[Requirement, ...] = ()
    rest: tuple[str, ...] = ()


def read_posting(given: InputDocument) -> Posting:
    """Read a posting. A page's JSON-LD is preferred, since it holds none of the site's own text."""
    posting = parse_posting(_embedded_lines(given) or given.lines())
    longest = max((len(each.text) for each in posting.requirements), default=0)
    if len(posting.requirements) > REQUIREMENTS or longest > SENTENCE_CHARACTERS:
        limit = f"{REQUIREMENTS} requirements, or one of over {SENTENCE_CHARACTERS:,} characters"
        place = given.document.place
        raise UsageError(f"There are more than {limit} in {place}. Give a single posting.")
    return posting


def parse_posting(lines: Sequence[DocumentLine]) -> Posting:
    """Sort lines by their headings. If that finds no requirement, every sentence is one."""
    asked: list[Requirement] = []
    rest: list[str] = []
    section, in_list = "", False
    for line, below in zip(lines, [*lines[1:], DocumentLine("")], strict=False):
        text = line.text.replace("\t", " ")
        if (opened := _opened_by(line, below)) is not None:
            section, in_list = opened, False
        elif in_list and not line.bullet and section != "other":
            section = ""  # What follows a list is no longer a part of it.
        in_list = in_list or line.bullet
        if opened is None and (
            section in ("required", "optional") or (line.bullet and not section)
        ):
            asked += _requirements(line, section)
        else:
            rest.append(text)
    short = (line for line in lines[:6] if len(line.text.split()) <= _LONGEST_TITLE)
    titles = (line.text for line in short if line.heading == 1 or JOB.search(line.text))
    title, language = next(titles, ""), language_of(line.text for line in lines)
    if not asked:
        asked, rest = [each for line in lines for each in _requirements(line, "")], []
    return Posting(title.replace("\t", " "), language, tuple(dict.fromkeys(asked)), tuple(rest))


def _opened_by(line: DocumentLine, below: DocumentLine) -> str | None:
    """Return the section that a line opens, empty for an unknown one, or None."""
    named = (
        name for name, words in _HEADINGS.items() if re.search(words, line.text, re.IGNORECASE)
    )
    is_marked = line.heading or line.bold or line.text.endswith(":")
    is_bare = len(line.text.split()) <= _LONGEST_BARE_HEADING and not re.search("[.,:]", line.text)
    if line.bullet or not (is_marked or is_bare):
        return None
    return next(named, "" if is_marked or below.bullet else None)


def _requirements(line: DocumentLine, section: str) -> Iterator[Requirement]:
    """Yield each sentence. One with several clauses is optional only under such a heading."""
    for text in sentences(line.text.replace("\t", " ")):
        is_plus = _A_PLUS.search(text[-40:]) and not re.search(r"[;(–—]|,(?! or\b)| - ", text)
        yield Requirement(
            text.removeprefix("- ").rstrip(".;,"), section == "optional" or bool(is_plus)
        )


def _embedded_lines(given: InputDocument) -> list[DocumentLine]:
    """Return the lines of the schema.org `JobPosting` that a page embeds, if it has one."""
    if given.kind is not Format.HTML:
        return []
    with suppress(Exception):  # What is wrong with the page, its reader will say.
        check_html(page := given.text())
        for script in LexborHTMLParser(page).css('script[type="application/ld+json" i]'):
            if (posting := _job_posting(script.text())) and posting.get("description"):
                return list(_structured_lines(posting))
    return []


def _job_posting(source: str) -> dict[str, Any] | None:
    found: list[dict[str, Any]] = []

    def note(each: dict[str, Any]) -> dict[str, Any]:
        if "JobPosting" in str(each.get("@type")):
            found.append(each)
        return each

    with suppress(ValueError):
        json.loads(source, strict=False, object_hook=note)
    return next(iter(found), None)


def _structured_lines(posting: dict[str, Any]) -> Iterator[DocumentLine]:
    yield read_line(html.unescape(str(posting.get("title", ""))), heading=1)
    yield from _value_lines(posting.get("description"))
    yield DocumentLine("Requirements", heading=2)
    for name in _STRUCTURED:
        yield from (line._replace(bullet=True) for line in _value_lines(posting.get(name)))


def _value_lines(value: object) -> list[DocumentLine]:
    """Return the lines of a JSON-LD value, which may be text, HTML or escaped HTML."""
    if isinstance(value, list):
        return [line for each in value for line in _value_lines(each)]
    if not isinstance(value, str):
        return []
    markup = value if "<" in value else html.unescape(value)
    check_html(markup)
    return (
        block_lines(html_blocks(markup)) if re.search(r"</\w|<br", markup) else text_lines(markup)
    )
