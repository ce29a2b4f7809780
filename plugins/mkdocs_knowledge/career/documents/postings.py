"""Tells a job posting's requirements from its tasks, its benefits and the rest."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from mkdocs_knowledge.career.documents.blocks import html_blocks
from mkdocs_knowledge.career.documents.lexicon import Lexicon
from mkdocs_knowledge.career.documents.lines import Line, block_lines, read_line, text_lines
from mkdocs_knowledge.career.documents.reading import Given
from mkdocs_knowledge.career.documents.words import sentences
from mkdocs_knowledge.ingest.sources.formats import Format
from mkdocs_knowledge.markup.nesting import check_html
from mkdocs_knowledge.vault.problems import UsageError

REQUIREMENTS = 500
SENTENCE_CHARACTERS = 5_000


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
    r"|we need|profile?\b|ideal candidate|your (?:background|experience|toolkit)|good fit"
    r"|anforderung|voraussetzung|mitbring|bring\w+ (?:du|sie) mit|erwarten wir|wir erwarten"
    r"|zeichnet|auszeichnet|wünschen|überzeug|kenntnisse$|muss-|wir suchen$",
    Section.TASKS: r"responsibilit|duties|tasks|(?:the|your) (?:role|job|mission|impact)"
    r"|you(?:.ll| will) (?:do|be|work)|day[ -]to[ -]day|stack|aufgabe|tätigkeit|erwartet"
    r"|(?:deine|ihre|die) (?:rolle|mission)|verantwortung$",
}
_HEADING_PATTERNS = {
    section: re.compile(words, re.IGNORECASE) for section, words in _HEADINGS.items()
}
_LONGEST_HEADING, _LONGEST_BARE_HEADING, _LONGEST_TITLE = 9, 5, 16
"""In words."""
_ASKS = re.compile(
    r"(?i)\byou(?:.ve| have| bring| know| are| speak| hold|(?:.ll| will)? need| should| must)\b"
    r"|\brequire[sd]?\b|\bmust\b|\bessential\b|looking for someone|\bwe (?:need|expect)\b"
    r"|\bcandidates? (?:has|have|will|should)|experience (?:with|in|as)\b"
    r"|years.? (?:of )?experience|knowledge of|familiar|proficien|\bfluen|degree in|kenntnis"
    r"|erfahrung|studium|voraus|\b(?:du (?:hast|bist|bringst|beherrschst|sprichst|kennst)"
    r"|(?:bringst|hast|sprichst) du)\b|\b(?:sie (?:haben|verfügen|bringen|beherrschen|sprechen)"
    r"|(?:verfügen|bringen) sie)\b"
)
_OPTIONAL = re.compile(
    r"(?i)\ba (?:\w+ )?(?:plus|bonus)\b|nice[ -]to[ -]have|an (?:advantage|asset)|advantageous"
    r"|\b(?:is|are|be) (?:\w+ )?(?:preferred|desirable|helpful|welcome|beneficial|optional)"
    r"|(?:preferred|desirable)\W*$|^(?:ideally|preferably|bonus|optional|idealerweise)"
    r"|not (?:required|essential|a must)|von vorteil|wünschenswert|ein plus|kein muss|vorteilhaft"
)
_NOT_ASKED = re.compile(
    r"(?i)^no\b.*\b(?:required|necessary|needed)|\b(?:do not|don.t) (?:need|have to|require)"
    r"|nicht (?:erforderlich|nötig|notwendig)|equal opportunit|regardless of|\bwe offer\b"
    r"|\b(?:apply (?:now|by|at|via)|please (?:send|apply|contact)|send (?:us )?your)\b|@\w"
    r"|wir bieten|bieten wir|bewerbung|bewirb|unabhängig von|schwerbehind"
)
_ABOUT_THE_EMPLOYER = re.compile(
    r"(?i)(?:we|our|wir|unser\w*)\b(?!.*\b(?:you|someone|looking|need|expect|require|du|sie"
    r"|suchen|erwarten|voraus|wünschen)\b)"
)
_LAST_CLAUSE = re.compile(
    r"(?P<main>.+)(?: \((?P<aside>[^()]+)\)\.?|(?:,| [–—-]) (?:but |and |aber )?"
    r"(?P<tail>(?:(?! (?:or|and|oder|und) )[^,()])+))"
)
_GERMAN = frozenset("und der die das mit für wir sie du von im oder eine bei kenntnisse".split())
_ENGLISH = frozenset("and the with for we you of to or our is are experience".split())
_STRUCTURED = ("qualifications", "skills", "experienceRequirements", "educationRequirements")


class Requirement(NamedTuple):
    text: str
    optional: bool = False


@dataclass(frozen=True)
class Posting:
    title: str = ""
    language: str = "en"
    requirements: tuple[Requirement, ...] = ()
    tasks: tuple[str, ...] = ()


def read_posting(given: Given, lexicon: Lexicon) -> Posting:
    """A page's JSON-LD comes first, because it holds the posting and none of the site."""
    posting = parse_posting(_structured(given), lexicon)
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


def parse_posting(lines: Sequence[Line], lexicon: Lexicon) -> Posting:
    placed = [
        (section, sentence, line.bullet)
        for section, line in _sections(lines)
        for sentence in sentences(line.text.replace("\t", " "))
        if section is not Section.OTHER and not _NOT_ASKED.search(sentence)
    ]
    asked = [(section, text) for section, text, _ in placed if _is_asked(section, text)]
    if not any(section is Section.REQUIRED for section, _ in asked):
        # With no heading to go by, any list of skills is one, and a bare note is all there is.
        asked = [
            (section, text)
            for section, text, bullet in placed
            if _is_asked(section, text)
            or (section is Section.TASKS and not bullet and _ASKS.search(text))
            or (section is Section.UNKNOWN and (bullet or not asked) and lexicon.things_in(text))
        ]
    requirements = (each for section, text in asked for each in _requirements(section, text))
    tasks = tuple(text for section, text, _ in placed if section is Section.TASKS)
    return Posting(_title(lines), language_of(lines), tuple(dict.fromkeys(requirements)), tasks)


def language_of(lines: Sequence[Line]) -> str:
    words = [word for line in lines for word in re.findall(r"\w+", line.text.lower())]
    return "de" if sum((word in _GERMAN) - (word in _ENGLISH) for word in words) > 0 else "en"


def _sections(lines: Sequence[Line]) -> Iterator[tuple[Section, Line]]:
    section, in_list = Section.UNKNOWN, False
    for line in lines:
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


def _opened_by(line: Line) -> Section | None:
    length, named = len(line.text.split()), _named(line.text.rstrip(":"))
    if line.bullet or ": " in line.text:
        return None
    if line.text.endswith(":") or (line.bold and named):
        return named if length <= _LONGEST_HEADING * 2 else None
    if line.heading and length <= _LONGEST_HEADING:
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


def _is_asked(section: Section, sentence: str) -> bool:
    if sentence.endswith((":", "?")) or _ABOUT_THE_EMPLOYER.match(sentence):
        return False
    if section is Section.UNKNOWN:
        return bool(_ASKS.search(sentence) or _OPTIONAL.search(sentence))
    return section is not Section.TASKS


def _requirements(section: Section, sentence: str) -> Iterator[Requirement]:
    """In "Python is a must; Go is a plus" there are two."""
    for part in sentence.split("; ") if _OPTIONAL.search(sentence) else [sentence]:
        is_optional = bool(_OPTIONAL.search(part))
        clauses = is_optional and len(part) < SENTENCE_CHARACTERS and _LAST_CLAUSE.fullmatch(part)
        last = clauses and (clauses["aside"] or clauses["tail"])
        if clauses and last and not _OPTIONAL.search(clauses["main"]) and _stands_alone(last):
            yield Requirement(clauses["main"], section is Section.OPTIONAL)
            yield Requirement(last.rstrip("."), optional=True)
        else:
            yield Requirement(part.rstrip(".;,"), is_optional or section is Section.OPTIONAL)


def _stands_alone(clause: str) -> bool:
    """The bracket of "Go (a plus)" does not."""
    found = _OPTIONAL.search(clause)
    return bool(found and clause[: found.start()].strip() not in ("", "is", "would be"))


def _title(lines: Sequence[Line]) -> str:
    top = sorted(lines[:5], key=lambda line: not line.heading)
    titles = (
        line.text.replace("\t", " ")
        for line in top
        if len(line.text.split()) <= _LONGEST_TITLE and not line.bullet and not _opened(line)
    )
    return re.sub(r"(?i)^(?:job title|title|position|stelle): ", "", next(titles, ""))


def _opened(line: Line) -> bool:
    return _opened_by(line) not in (None, Section.UNKNOWN) and len(line.text.split()) < 3


def _structured(given: Given) -> list[Line]:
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
        found.extend([each] if "JobPosting" in str(each.get("@type")) else [])
        return each

    with suppress(ValueError):
        json.loads(source, strict=False, object_hook=note)
    return next(iter(found), None)


def _structured_lines(posting: dict[str, Any]) -> Iterator[Line]:
    yield read_line(html.unescape(str(posting.get("title", ""))), heading=1)
    yield from _described(posting.get("description"))
    yield Line("Requirements", heading=2)
    for name in _STRUCTURED:
        yield from (line._replace(bullet=True) for line in _described(posting.get(name)))


def _described(value: object) -> list[Line]:
    """Sites give text, HTML, or HTML that is escaped once more."""
    if isinstance(value, list):
        return [line for each in value for line in _described(each)]
    if not isinstance(value, str):
        return []
    markup = value if "<" in value else html.unescape(value)
    check_html(markup)
    return (
        block_lines(html_blocks(markup)) if re.search(r"</\w|<br", markup) else text_lines(markup)
    )
