"""Cuts a CV into its sections, and a section into its dated entries."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mkdocs_knowledge.career.language.grammar import past_predicate
from mkdocs_knowledge.career.reading.lines import Line, read_line
from mkdocs_knowledge.career.resumes.periods import Period, find_period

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


@dataclass
class Entry:
    periods: list[Period]
    header: list[str]
    """The lines that name it, without the dates."""
    body: list[Line] = field(default_factory=list)

    @property
    def parts(self) -> list[str]:
        parts = (part.strip(" ,") for line in self.header for part in _SEPARATOR.split(line))
        return [part for part in parts if part and not _CONTRACT.fullmatch(part)]


def sections(lines: Sequence[Line], name: Line | None) -> dict[str, list[Line]]:
    """The person's name opens the head, even after a sidebar."""
    levels = {line.heading for line in lines if line.heading and section_named(line.text)}
    found: dict[str, list[Line]] = defaultdict(list)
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


def entries(lines: Sequence[Line]) -> tuple[list[Entry], list[Line]]:
    """Also the lines before the first. As many lines precede each entry's dates as the first's."""
    found: list[Entry] = []
    before: list[Line] = []
    lead, are_bullets = 0, False
    for line in _with_whole_periods(lines):
        dated, above = find_period(line.text), found[-1].body if found else before
        is_detail = line.bullet and bool(found) and not are_bullets
        if not dated or is_detail or not is_header(Line(dated.rest)):
            above.append(line)
            continue
        count = _trailing_headers(above, lead if found else 2)
        if not found:
            lead, are_bullets = count, line.bullet
        taken = [above.pop().text for _ in range(count)][::-1]
        found.append(Entry(dated.periods, list(filter(None, [*taken, dated.rest]))))
    return found, before


def is_header(line: Line) -> bool:
    """Whether it could name something, rather than tell of it."""
    text = line.text
    if line.heading or line.bold:
        return not text.endswith(":")
    is_sentence = re.search(r"\b[^\W\d]{5,}\.$", text) or (
        len(text.split()) > 4 and past_predicate(text)
    )
    is_short = len(text.split()) <= _LONGEST_HEADER
    return is_short and not (line.bullet or is_sentence or _LABELLED.match(text))


def _may_open(line: Line, current: str, rest: str) -> bool:
    """Among skills, "Tools" and "Languages" label a row. Within an entry, so does "Skills:"."""
    if line.heading or line.text.isupper():
        return True
    if current == "experience" and line.text.endswith(":"):
        return section_named(line.text) not in ("skill", "project")
    return not (current == "skill" and rest)


def _is_a_heading(line: Line, current: str) -> bool:
    """Titles of entries may be set as large as those of sections, but then seldom in capitals."""
    return line.text.isupper() or current not in ("experience", "education", "project")


def _trailing_headers(lines: Sequence[Line], most: int) -> int:
    return next((n for n in range(most) if n >= len(lines) or not is_header(lines[-1 - n])), most)


def _with_whole_periods(lines: Sequence[Line]) -> Iterator[Line]:
    """In a narrow column, a period's end stands on the next line."""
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
