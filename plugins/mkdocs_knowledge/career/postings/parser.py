"""Parses an English or German job posting into its title, requirements and tasks."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from mkdocs_knowledge.career.language.grammar import is_title
from mkdocs_knowledge.career.language.lexicon import SkillLexicon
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

_STRUCTURED = ("qualifications", "skills", "experienceRequirements", "educationRequirements")

REQUIREMENTS = 500
SENTENCE_CHARACTERS = 2_000


_ASKS = re.compile(
    r"(?i)\byou(?:.ve|.re| have| bring| know| are| speak| hold|(?:.ll| will)? need| should| must)\b"
    r"|\brequire[sd]?\b|\bmust\b|\bessential\b|looking for someone|\bwe (?:need|expect)\b"
    r"|\bcandidates? (?:has|have|will|should)|experience (?:with|in|as)\b"
    r"|years.? (?:of )?experience|knowledge of|familiar|proficien|\bfluen|degree in|kenntnis"
    r"|erfahrung|studium|voraus|\b(?:du (?:hast|bist|bringst|beherrschst|sprichst|kennst)"
    r"|(?:bringst|hast|sprichst) du)\b|\b(?:sie (?:haben|verfügen|bringen|beherrschen|sprechen)"
    r"|(?:verfügen|bringen) sie)\b"
)
_OPTIONAL = re.compile(
    r"(?i)\ba (?:\w+ )?(?:plus|bonus)\b|nice[ -]to[ -]have|\ban? (?:\w+ )?(?:advantage|asset)"
    r"|advantageous|\b(?:is|are|be) (?:\w+ )?(?:preferred|desirable|helpful|welcome|beneficial"
    r"|optional)|(?:preferred|desirable)\W*$|^(?:ideally|preferably|bonus|optional|idealerweise)"
    r"|not (?:required|essential|a must)|von vorteil|wünschenswert|erwünscht|ein plus|kein muss"
    r"|vorteilhaft"
)
_NOT_ASKED = re.compile(
    r"(?i)^no\b.*\b(?:required|necessary|needed)|\b(?:do not|don.t) (?:need|have to|require)"
    r"|nicht (?:erforderlich|nötig|notwendig)|equal opportunit|regardless of|\bwe offer\b"
    r"|\b(?:apply (?:now|by|at|via)|please (?:send|apply|contact)|send (?:us )?your)\b|@\w"
    r"|wir bieten|bieten wir|bewerbung|bewirb|unabhängig von|schwerbehind"
)
_EMPLOYER = re.compile(r"(?i)\b(?:we|our|wir|unser\w*)\b")
_CANDIDATE = re.compile(
    r"(?i)\b(?:you|someone|looking|need|expect|require\w*|du|sie|suchen|erwarten|voraus|wünschen)\b"
)
_LAST_CLAUSE = re.compile(
    r"(?P<main>.+)(?: \((?P<aside>[^()]+)\)\.?|(?:,| [–—-]) (?:but |and |aber )?"
    r"(?P<tail>(?:(?! (?:or|and|oder|und) )[^,()])+))"
)
_GERMAN = frozenset("und der die das mit für wir sie du von im oder eine bei kenntnisse".split())
_ENGLISH = frozenset("and the with for we you of to or our is are experience".split())


def embedded_lines(given: InputDocument) -> list[DocumentLine]:
    """Return the lines of the schema.org `JobPosting` that a page embeds, if it has one."""
    if given.kind is not Format.HTML:
        return []
    with suppress(Exception):  # What is wrong with the page, its reader will say.
        check_html(page := given.text())
        for script in LexborHTMLParser(page).css('script[type="application/ld+json" i]'):
            if posting := _job_posting(script.text()):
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


class PostingSection(Enum):
    UNKNOWN = auto()
    REQUIRED = auto()
    OPTIONAL = auto()
    TASKS = auto()
    OTHER = auto()


# The first that fits wins: "Preferred qualifications" are optional.
_HEADINGS = {
    PostingSection.OPTIONAL: r"nice[ -]to[ -]haves?|good to have|bonus (?:points|skills|if)|^bonus$"
    r"|preferred|desir(?:able|ed)|\bplus(?:es)?\b|stand out|even better|extra credit|optional"
    r"|great if|wünschenswert|von vorteil|pluspunkt|idealerweise|punkte[ns]|kann-",
    PostingSection.OTHER: r"benefits?|perks|we offer|our offer|in it for you"
    r"|you(?:.ll| will)? get|salary"
    r"|compensation|about (?!you|the (?:role|job|position))|who we are|why (?:join|work|us)|apply"
    r"|application|(?:hiring|interview) process|equal opp|diversity|contact|our (?:values|culture)"
    r"|(?:similar|related|other|more) jobs|bieten|unser angebot|vorteile|über uns|wer wir sind"
    r"|warum|bewerbung|kontakt|ansprechp|freuen|interess|(?:weitere|ähnliche) (?:jobs|stellen)",
    PostingSection.REQUIRED: r"requirements?|required|qualifi[ck]ation|must[ -]haves?"
    r"|essential|skills"
    r"|about you|who you are|you(?:.ll| will| should)? (?:bring|need|have)|looking for|we expect"
    r"|we need|profile?\b|ideal candidate|your (?:background|experience|toolkit)|good fit|if you$"
    r"|^you$|what it takes|anforderung|voraussetzung|mitbring|bring\w+ (?:du|sie) mit"
    r"|erwarten wir|wir erwarten|zeichnet|auszeichnet|wünschen|überzeug|kenntnisse$|muss-"
    r"|wir suchen$",
    PostingSection.TASKS: r"responsibilit|duties|tasks|(?:the|your) (?:role|job|mission|impact)"
    r"|you(?:.ll| will) (?:do|be|work)|day[ -]to[ -]day|stack|aufgabe|tätigkeit|erwartet"
    r"|(?:deine|ihre|die) (?:rolle|mission)|verantwortung$",
}
_HEADING_PATTERNS = {
    section: re.compile(words, re.IGNORECASE) for section, words in _HEADINGS.items()
}
_LOST_BREAK = re.compile(r" (?=• )|(?<=[a-z)]\.) (?=[A-Z][\w’' -]{2,30}:)")
_LONGEST_HEADING, _LONGEST_BARE_HEADING, _LONGEST_TITLE = 9, 5, 16
"""In words."""


def in_sections(lines: Sequence[DocumentLine]) -> Iterator[tuple[PostingSection, DocumentLine]]:
    """Yield each line that is no heading, with the section that it is in."""
    section, in_list = PostingSection.UNKNOWN, False
    for line in _taken_apart(lines):
        label, colon, rest = line.text.partition(": ")
        if (opened := _opened_by(line)) is not None:
            section, in_list = opened, False
        elif colon and len(label.split()) <= _LONGEST_BARE_HEADING and (own := _named(label)):
            yield own, line._replace(text=rest)
        else:
            # What follows a list is no longer a part of it.
            is_after = in_list and not line.bullet and section is not PostingSection.OTHER
            yield PostingSection.UNKNOWN if is_after else section, line
            in_list = in_list or line.bullet


def _taken_apart(lines: Sequence[DocumentLine]) -> Iterator[DocumentLine]:
    """Restore the line breaks that a pasted posting has lost."""
    for line in lines:
        first, *others = _LOST_BREAK.split(line.text)
        yield line._replace(text=first)
        yield from map(read_line, others)


def _opened_by(line: DocumentLine) -> PostingSection | None:
    length, named = len(line.text.split()), _named(line.text.rstrip(":"))
    if line.bullet or ": " in line.text:
        return None
    if line.text.endswith(":") or (line.bold and named):
        return named if length <= _LONGEST_HEADING * 2 else None
    if (line.heading or (line.text.isupper() and named)) and length <= _LONGEST_HEADING:
        return named or PostingSection.UNKNOWN
    is_bare = length <= _LONGEST_BARE_HEADING and not re.search(r"[.,]", line.text)
    return named if is_bare and not _is_a_demand(line.text) else None


def _is_a_demand(text: str) -> bool:
    """Whether a short line is a requirement and no heading, such as "Strong SQL skills"."""
    return bool(
        re.search(r"(?i)^(?:strong|good|excellent|solid|sehr|gute)\b(?! to)|\w-?kenntnisse", text)
        or (re.search(r"(?i)\b(?:skills|required|preferred|plus|vorteil)$", text) and _names(text))
    )


def _names(text: str) -> bool:
    return bool(SkillLexicon().skills_named_in(text))


def _named(heading: str) -> PostingSection | None:
    return next((each for each, words in _HEADING_PATTERNS.items() if words.search(heading)), None)


def title_of(lines: Sequence[DocumentLine]) -> str:
    top = sorted(lines[:6], key=lambda line: (not is_title(line.text), not line.heading))
    titles = (
        line.text.replace("\t", " ")
        for line in top
        if len(line.text.split()) <= _LONGEST_TITLE and not line.bullet and not _opened(line)
    )
    return re.sub(r"(?i)^(?:job title|title|position|stelle): ", "", next(titles, ""))


def _opened(line: DocumentLine) -> bool:
    return _opened_by(line) not in (None, PostingSection.UNKNOWN) and len(line.text.split()) < 3


class Requirement(NamedTuple):
    text: str
    optional: bool = False


@dataclass(frozen=True)
class Posting:
    """The parts of a job posting that a CV is tailored to."""

    title: str = ""
    language: str = "en"
    requirements: tuple[Requirement, ...] = ()
    tasks: tuple[str, ...] = ()


def read_posting(given: InputDocument, lexicon: SkillLexicon) -> Posting:
    """Read a posting. A page's JSON-LD is preferred, since it holds none of the site's own text."""
    posting = parse_posting(embedded_lines(given), lexicon)
    if not posting.requirements:
        posting = parse_posting(given.lines(), lexicon)
    place = given.document.place
    if not posting.requirements:
        raise UsageError(
            f"Found no requirements in {place}. A posting is English or German text that says what "
            "a candidate needs, best under a heading such as `Requirements` or `Ihr Profil`. "
            "If a page needs scripts or a login, paste its text into `--posting -`."
        )
    longest = max(len(requirement.text) for requirement in posting.requirements)
    if len(posting.requirements) > REQUIREMENTS or longest > SENTENCE_CHARACTERS:
        limit = f"{REQUIREMENTS} requirements, or one of over {SENTENCE_CHARACTERS:,} characters"
        raise UsageError(f"There are more than {limit} in {place}. Give a single posting.")
    return posting


def parse_posting(lines: Sequence[DocumentLine], lexicon: SkillLexicon) -> Posting:
    placed = [
        (section, sentence, line.bullet)
        for section, line in in_sections(lines)
        for sentence in sentences(line.text.replace("\t", " "))
        if section is not PostingSection.OTHER and not _NOT_ASKED.search(sentence)
    ]
    asked = [(section, text) for section, text, _ in placed if _is_asked(section, text)]
    if not any(section is PostingSection.REQUIRED for section, _ in asked):
        # With no heading to go by, any list of skills is one, and a bare note is all there is.
        asked = [
            (section, text)
            for section, text, bullet in placed
            if _is_asked(section, text)
            or (section is PostingSection.TASKS and not bullet and _ASKS.search(text))
            or (
                section is PostingSection.UNKNOWN
                and (bullet or not asked)
                and lexicon.skills_named_in(text)
            )
        ]
    requirements = (each for section, text in asked for each in _requirements(section, text))
    tasks = tuple(text for section, text, _ in placed if section is PostingSection.TASKS)
    return Posting(title_of(lines), language_of(lines), tuple(dict.fromkeys(requirements)), tasks)


def language_of(lines: Sequence[DocumentLine]) -> str:
    words = [word for line in lines for word in re.findall(r"\w+", line.text.lower())]
    return "de" if sum((word in _GERMAN) - (word in _ENGLISH) for word in words) > 0 else "en"


def _is_asked(section: PostingSection, sentence: str) -> bool:
    if sentence.endswith((":", "?")):
        return False
    speaks = _EMPLOYER.search if section is PostingSection.UNKNOWN else _EMPLOYER.match
    if speaks(sentence) and not _CANDIDATE.search(sentence):
        return False
    if section is PostingSection.UNKNOWN:
        return bool(_ASKS.search(sentence) or _OPTIONAL.search(sentence))
    return section is not PostingSection.TASKS


def _requirements(section: PostingSection, sentence: str) -> Iterator[Requirement]:
    """Yield a sentence's requirements. "Python is a must; Go is a plus" has two."""
    for part in sentence.split("; ") if _OPTIONAL.search(sentence) else [sentence]:
        is_optional = bool(_OPTIONAL.search(part))
        clauses = is_optional and len(part) < SENTENCE_CHARACTERS and _LAST_CLAUSE.fullmatch(part)
        last = clauses and (clauses["aside"] or clauses["tail"])
        if clauses and last and not _OPTIONAL.search(clauses["main"]) and _stands_alone(last):
            yield Requirement(clauses["main"], section is PostingSection.OPTIONAL)
            yield Requirement(last.rstrip("."), optional=True)
        else:
            yield Requirement(part.rstrip(".;,"), is_optional or section is PostingSection.OPTIONAL)


def _stands_alone(clause: str) -> bool:
    """Whether an optional clause has its own subject, unlike the bracket of "Go (a plus)"."""
    found = _OPTIONAL.search(clause)
    return bool(found and clause[: found.start()].strip() not in ("", "is", "would be"))
