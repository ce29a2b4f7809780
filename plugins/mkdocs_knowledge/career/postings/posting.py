"""Tells a job posting's requirements from its tasks, its benefits and the rest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_knowledge.career.language.lexicon import Lexicon
from mkdocs_knowledge.career.postings.jsonld import embedded_lines
from mkdocs_knowledge.career.postings.sections import Section, in_sections, title_of
from mkdocs_knowledge.career.reading.fetching import Given
from mkdocs_knowledge.career.reading.lines import Line
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.text.phrases import sentences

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


def parse_posting(lines: Sequence[Line], lexicon: Lexicon) -> Posting:
    placed = [
        (section, sentence, line.bullet)
        for section, line in in_sections(lines)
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
    return Posting(title_of(lines), language_of(lines), tuple(dict.fromkeys(requirements)), tasks)


def language_of(lines: Sequence[Line]) -> str:
    words = [word for line in lines for word in re.findall(r"\w+", line.text.lower())]
    return "de" if sum((word in _GERMAN) - (word in _ENGLISH) for word in words) > 0 else "en"


def _is_asked(section: Section, sentence: str) -> bool:
    if sentence.endswith((":", "?")):
        return False
    speaks = _EMPLOYER.search if section is Section.UNKNOWN else _EMPLOYER.match
    if speaks(sentence) and not _CANDIDATE.search(sentence):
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
