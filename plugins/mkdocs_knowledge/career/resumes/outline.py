"""Splits a CV into sections and dated entries, with English and German date formats."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from mkdocs_knowledge.career.entities.kinds import ONGOING, PRESENT
from mkdocs_knowledge.career.language.grammar import past_predicate
from mkdocs_knowledge.career.reading.lines import DocumentLine, read_line
from mkdocs_knowledge.text.dates import read_date

_MONTH = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|märz?|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?"
    r"|aug(?:ust)?|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)\b\.?"
)
_YEAR = r"(?:19|20)\d\d"
_SEASON = r"(?:spring|summer|autumn|fall|winter|sommer|herbst|frühjahr) "
_DATE = (
    rf"(?:\d\d?[./]\d\d?[./]{_YEAR}|{_YEAR}[-/.](?:0[1-9]|1[0-2])(?:-[0-3]\d)?(?![./\d])"
    rf"|(?:0?[1-9]|1[0-2]) ?[./] ?{_YEAR}|(?:0[1-9]|1[0-2])/\d\d"
    rf"|{_MONTH},? ?(?:{_YEAR}|['’]\d\d)|(?:{_SEASON})?{_YEAR})"
)
_NOW = "|".join([*sorted(ONGOING), "date", "currently", "jetzt", "dato", "laufend"])
_DASH = r"\s*(?:[-–—‒−→]+|to|until|till|bis)\s*"
_PERIOD = re.compile(
    rf"(?i)(?<![\w./])\(?(?:(?P<since>since|seit|ab) |from |von )?"
    rf"(?P<start>{_DATE}|{_MONTH}(?={_DASH}{_MONTH})|\d\d(?={_DASH}\d\d[./]{_YEAR}))"
    rf"(?:{_DASH}(?:(?P<end>{_DATE}|\d\d)|(?P<now>{_NOW}))|(?P<open> ?[-–—](?=\t|$)))?(?!\w)\)?"
    r"(?: ?[(·] ?\d+ (?:years?|yrs?|months?|mos?|jahre?|monate?)\b[^)\t|]{0,20}\)?)?"
)
_EDGES = " \t,|·•:;–—-()"

HEAD, OTHER = "head", "other"

_HEADINGS = {
    HEAD: r"contact(?: details| information)?|personal (?:details|information|data)"
    r"|kontakt(?:daten)?|persönliche (?:daten|angaben)|zur person|persönliches",
    "summary": r"summary|profile?|about(?: me)?|objective|statement|kurzprofil|über mich"
    r"|zusammenfassung",
    "experience": r"experience|employment(?: history)?|history|career|positions|appointments|work"
    r"|berufserfahrung(?:en)?|(?:werde|berufs)(?:gang|praxis)|erfahrung(?:en)?|laufbahn|stationen"
    r"|tätigkeiten|praktika|internships|praxiserfahrung",
    "education": r"education|academic background|qualifications|studies|(?:aus|schul"
    r"|berufsaus)?bildung|studium|bildungsweg|akademischer werdegang",
    "skill": r"skills?|competenc(?:i?es)|technologies|expertise|tools|tech stack|fähigkeiten"
    r"|(?:it-|edv-|fach)?(?:kenntnisse|kompetenzen)|technologien",
    "language": r"languages?|language skills|(?:fremd)?sprachen|sprachkenntnisse",
    "certification": r"certifi(?:cations?|cates)|licen[sc]es|courses|training|zertifi(?:kate"
    r"|zierungen)|(?:weiter|fort)bildung(?:en)?",
    "project": r"projects?|projekte|projekterfahrung",
    "publication": r"publications?|veröffentlichungen|publikationen",
    OTHER: r"interests|hobb(?:ies|ys)|references|awards|hono?u?rs|volunteer(?:ing| work"
    r"| experience)|activities|memberships|talks|interessen|referenzen|auszeichnungen|ehrenamt"
    r"|engagement|sonstiges",
}
_QUALIFIER = (
    r"(?:(?:professional|work|relevant|further|other|additional|technical|key|core|top|selected"
    r"|personal|career|academic|executive|side|it|berufliche[rs]?|relevante|weitere|besondere"
    r"|ausgewählte|technische|fachliche|praktische) ){0,2}"
)
_PATTERNS = {
    name: re.compile(rf"(?i){_QUALIFIER}(?:{words})(?:(?: and | und | ?[&/,] ?)[\w -]{{3,20}})?:?")
    for name, words in _HEADINGS.items()
}
_SPACED_LETTERS = re.compile(r"(?:\w\s){4,}\w")
_BROKEN_PERIOD = re.compile(r"[\w./ ]{0,16}\d ?(?:[-–—]|bis|to)(?=\t|$)")
_SEPARATOR = re.compile(r"\t| [|·•–—@-] | (?:at|bei) (?=[A-ZÄÖÜ]|the )")
COMMA = re.compile(r", (?!(?:Inc|LLC|Ltd)\b)")
_CONTRACT = re.compile(r"(?i)(?:full|part)[- ]time|contract|permanent|vollzeit|teilzeit")
_LONGEST_HEADER = 14
"""In words."""
_LABELLED = re.compile(r"[\w &/-]{3,25}:(?:\s|$)")


class Period(NamedTuple):
    """A start and an end, in ISO form."""

    start: str
    end: str
    """`present`, a date, or nothing if a single date was given."""

    @property
    def values(self) -> dict[str, str]:
        return {"start": self.start, "end": self.end or self.start}


class Dated(NamedTuple):
    """The period that was found in a line, and the rest of the line."""

    periods: list[Period]
    """Two if it can be read in two ways."""
    rest: str


def find_period(text: str) -> Dated | None:
    """Find a period at the edge of a line or a cell. One within a sentence does not count."""
    found = (each for each in _PERIOD.finditer(text) if _stands_apart(text, each))
    for each in sorted(found, key=lambda each: len(each[0]), reverse=True):
        if periods := _readings(each):
            parts = (text[: each.start()].strip(_EDGES[:-1]), text[each.end() :].strip(_EDGES[:-2]))
            return Dated(periods, "\t".join(filter(None, parts)))
    return None


def _stands_apart(text: str, found: re.Match[str]) -> bool:
    before, after = text[: found.start()].rstrip(" "), text[found.end() :].lstrip(" ")
    opens, closes = before[-1:] in _EDGES or found[0][0] == "(", after[:1] in _EDGES
    opens = opens and not text.endswith(":", 0, found.start())  # "ISO 27001:2013"
    is_range = bool(found["end"] or found["now"] or found["since"])
    is_exact = not found["start"].isdigit()
    return (opens and closes) or ((not before or not after) and (is_range or is_exact))


def _readings(found: re.Match[str]) -> list[Period]:
    start, end = found["start"], found["end"] or ""
    if len(end) == 2:
        end = re.findall(_YEAR, start)[0][:2] + end if re.search(_YEAR, start) else ""
    if not re.search(r"\d\d\d|[/'’]", start):  # "Jan - Mar 2020"
        start += ("/" if start.isdigit() else " ") + end[-4:]
    is_open = found["now"] or found["open"] or (found["since"] and not end)
    periods = [
        Period(first, PRESENT if is_open else last)
        for day_first in (True, False)
        if (first := _iso(start, day_first)) is not None
        if (last := _iso(end, day_first)) is not None
    ]
    years = re.fullmatch(r"(\d\d)(\d\d)[-/](\d\d)", found[0].strip("()"))
    if years and int(years[3]) > int(years[2]):  # "2011-12"
        periods.append(Period(years[1] + years[2], years[1] + years[3]))
    return list(dict.fromkeys(periods))


def _iso(text: str, day_first: bool) -> str | None:
    text = re.sub(rf"(?i){_SEASON}", "", text)
    text = re.sub(r"^(\d\d/|\D+)(\d\d)$", lambda short: short[1] + _in_full(short[2]), text)
    if numbers := re.fullmatch(r"(\d\d?)/(\d\d?)/(\d{4})", text):
        day, month = numbers.group(1, 2) if day_first else numbers.group(2, 1)
        text = f"{numbers[3]}-{month:0>2}-{day:0>2}" if int(month) <= 12 else "?"
    elif numbers := re.fullmatch(r"(\d\d?) ?[./] ?(\d{4})|(\d{4})[./](\d\d)", text):
        text = f"{numbers[2] or numbers[3]}-{numbers[1] or numbers[4]:0>2}"
    try:
        return text and str(read_date(re.sub(r"['’,]|(?<=[^\W\d])\.", " ", text)))
    except ValueError:
        return None


def _in_full(year: str) -> str:
    return ("20" if int(year) <= date.today().year % 100 + 10 else "19") + year


@dataclass
class ResumeEntry:
    """A dated entry of a section, such as a role."""

    periods: list[Period]
    header: list[str]
    """The lines that name it, without the dates."""
    body: list[DocumentLine] = field(default_factory=list)

    @property
    def parts(self) -> list[str]:
        parts = (part.strip(" ,") for line in self.header for part in _SEPARATOR.split(line))
        return [part for part in parts if part and not _CONTRACT.fullmatch(part)]


def sections(
    lines: Sequence[DocumentLine], name: DocumentLine | None
) -> dict[str, list[DocumentLine]]:
    """Group lines by section. The person's name opens the head, even after a sidebar."""
    levels = {line.heading for line in lines if line.heading and section_named(line.text)}
    found: dict[str, list[DocumentLine]] = defaultdict(list)
    current = HEAD
    for line in lines:
        label, _, rest = line.text.partition("\t")
        opened = None if line.bullet or (rest and label.endswith(":")) else section_named(label)
        if line is name:
            current = HEAD
        elif opened and _may_open(line, current, rest):
            current = opened
            found[current] += [read_line(rest)] if rest else []
        else:
            is_unknown = line.heading in levels and current != HEAD and _is_a_heading(line, current)
            current = OTHER if is_unknown else current
            found[current].append(line)
    return found


def section_named(text: str) -> str | None:
    text = re.sub(r"\s", "", text) if _SPACED_LETTERS.fullmatch(text) else text
    exact = (name for name, words in _HEADINGS.items() if re.fullmatch(words, text, re.IGNORECASE))
    qualified = (name for name, pattern in _PATTERNS.items() if pattern.fullmatch(text))
    return next(exact, None) or next(qualified, None) if len(text) < 60 else None


def entries(lines: Sequence[DocumentLine]) -> tuple[list[ResumeEntry], list[DocumentLine]]:
    """Return a section's entries, and the lines before the first.

    Each entry is taken to have as many lines before its dates as the first has.
    """
    found: list[ResumeEntry] = []
    before: list[DocumentLine] = []
    lead, are_bullets = 0, False
    for line in _with_whole_periods(lines):
        dated, above = find_period(line.text), found[-1].body if found else before
        is_detail = line.bullet and bool(found) and not are_bullets
        if not dated or is_detail or not is_header(DocumentLine(dated.rest)):
            above.append(line)
            continue
        count = _trailing_headers(above, lead if found else 2)
        if not found:
            lead, are_bullets = count, line.bullet
        taken = [above.pop().text for _ in range(count)][::-1]
        found.append(ResumeEntry(dated.periods, list(filter(None, [*taken, dated.rest]))))
    return found, before


def is_header(line: DocumentLine) -> bool:
    """Whether a line could be an entry's title, and not its description."""
    text = line.text
    if line.heading or line.bold:
        return not text.endswith(":")
    is_sentence = re.search(r"\b[^\W\d]{5,}\.$", text) or (
        len(text.split()) > 4 and past_predicate(text)
    )
    is_short = len(text.split()) <= _LONGEST_HEADER
    return is_short and not (line.bullet or is_sentence or _LABELLED.match(text))


def _may_open(line: DocumentLine, current: str, rest: str) -> bool:
    """Whether a section's name starts that section, and is not the label of a row."""
    if line.heading or line.text.isupper():
        return True
    if current == "experience" and line.text.endswith(":"):
        return section_named(line.text) not in ("skill", "project")
    return not (current == "skill" and rest)


def _is_a_heading(line: DocumentLine, current: str) -> bool:
    """Whether a large line is a section's heading. An entry's title is seldom in capitals."""
    return line.text.isupper() or current not in ("experience", "education", "project")


def _trailing_headers(lines: Sequence[DocumentLine], most: int) -> int:
    return next((n for n in range(most) if n >= len(lines) or not is_header(lines[-1 - n])), most)


def _with_whole_periods(lines: Sequence[DocumentLine]) -> Iterator[DocumentLine]:
    """Join each period whose end a narrow column has wrapped to the next line."""
    lines = list(lines)
    for at, line in enumerate(lines):
        start = _BROKEN_PERIOD.match(line.text)
        if start and at + 1 < len(lines):
            end, _, rest = lines[at + 1].text.partition("\t")
            if (whole := find_period(f"{start[0]} {end}")) and not whole.rest:
                line = line._replace(text=f"{start[0]} {end}{line.text[start.end() :]}")
                lines[at + 1] = read_line(rest)
        if line.text:
            yield line
