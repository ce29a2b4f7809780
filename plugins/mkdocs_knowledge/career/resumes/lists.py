"""Reads the lists of a CV: skills, languages, certifications and publications."""

import re
from collections.abc import Iterator, Sequence

from mkdocs_knowledge.career.language.pieces import Kind, rank
from mkdocs_knowledge.career.language.tongues import language_code
from mkdocs_knowledge.career.postings.matching import SKILL_LEVELS
from mkdocs_knowledge.career.reading.lines import Line
from mkdocs_knowledge.career.resumes.drafts import Resume, Values, filled
from mkdocs_knowledge.career.resumes.outline import COMMA
from mkdocs_knowledge.career.resumes.periods import find_period

_ITEM = re.compile(r"(?:\([^()]*\)|(?<=\d),(?=\d)|[^,;|·•\t])+")
_DETAILED = re.compile(r"(.{1,100}?)(?: ?\((.*)\)|(?::| [–—-]) (.+))")
_RATING = re.compile(r"\s?[●○★☆■□◆◇]+")
_YEARS = re.compile(r"(?i)(\d\d?(?:[.,]\d)?)\+? (?:years?|yrs?|jahre?)")
_CATEGORIES = {
    "programming-language": "programm|^languages$",
    "framework": "framework|librar|bibliothek",
    "tool": "tool|werkzeug|software|database|datenbank",
    "methodology": "method",
    "soft-skill": "soft skill|people|sozial",
    "domain": "domain|fields|fachgebiet|branche",
}
_LONGEST_SKILL = 5
"""In words."""
_EXPIRY = re.compile(
    r"(?i)[(,·]? ?(?:valid (?:until|to)|expire[sd]|gültig bis|abgelaufen):? ([^()]+)\)?"
)
_ISSUED = re.compile(r"(?i)^(?:issued|ausgestellt):? ")
_PARTS = re.compile(r"\t| [|·–—] ")
_QUOTED = re.compile(r"[“„\"](.{1,500}?),?[”“\"][,.]? ?(.*)")


def read_skills(lines: Sequence[Line], resume: Resume) -> None:
    """Languages are often listed among them."""
    label = ""
    for line in lines:
        own, text = _labelled(_RATING.sub("", line.text))
        if not text or line.heading or (line.bold and "," not in text):
            label = own or text
            continue
        category = (
            c for c, words in _CATEGORIES.items() if re.search(words, own or label, re.IGNORECASE)
        )
        skills_in(text, resume, next(category, ""))


def skills_in(text: str, resume: Resume, category: str = "") -> list[str]:
    """Adds a draft for each, and gives their names."""
    names = []
    for name, detail in _items(text):
        own = _proficiency(detail)
        if language_code(name):
            resume.add("language", {"language": name, "level": detail})
        elif len(name.split()) > _LONGEST_SKILL:
            resume.unread.append(name)
        else:
            resume.add("skill", {"name": name, "category": category} | own)
            names += [name, *([] if own or not detail else skills_in(detail, resume))]
    return names


def read_languages(lines: Sequence[Line], resume: Resume) -> None:
    for line in lines:
        first, _, rest = _RATING.sub("", line.text).replace(":\t", "\t").partition("\t")
        is_row = language_code(first) and not language_code(re.split(r"\W", rest)[0])
        for name, detail in [(first, rest)] if is_row else _items(f"{first}\t{rest}"):
            word, _, level = name.partition(" ")
            last = resume.drafts[-1] if resume.drafts else None
            if language_code(word):
                stated = f"{level} ({detail})" if level and detail else level or detail
                resume.add("language", {"language": word, "level": stated})
            elif last and last.type == "language" and rank(name, Kind.LEVEL):
                last.readings[0].setdefault("level", name)
            else:
                skills_in(name, resume)


def read_certifications(lines: Sequence[Line], resume: Resume) -> None:
    found: list[Values] = []
    for line in lines:
        values = _certification(_ISSUED.sub("", line.text))
        if found and not (values["name"] and found[-1]["name"]):  # A date on a line of its own.
            found[-1] |= filled(values)
        else:
            found.append(values)
    for values in found:
        resume.add("certification", values)


def read_publications(lines: Sequence[Line], resume: Resume) -> None:
    for line in lines:
        text, date = _without_date(line.text.rstrip("."))
        quoted = _QUOTED.search(text)
        title, venue = quoted.groups() if quoted else (text.replace("\t", " "), "")
        resume.add("publication", {"title": title, "venue": venue.strip(" ,."), "date": date})


def skill_level(words: str) -> str | None:
    value = rank(words, Kind.LEVEL)
    reached = [name for name, least in SKILL_LEVELS.items() if least <= value]
    return "intermediate" if "intermediate" in words.lower() else next(reversed(reached), None)


def _labelled(text: str) -> tuple[str, str]:
    """In "Python: expert" and in a row of single skills, the first word is no label."""
    label, *rest = re.split(r":(?:\s+|$)|\t", text, maxsplit=1)
    if not rest or "," in label:
        return "", text
    if _proficiency(rest[0]) and "," not in rest[0] and "(" not in rest[0]:
        return "", f"{label} ({rest[0]})"
    is_category = any(re.search(words, label, re.IGNORECASE) for words in _CATEGORIES.values())
    is_label = text[len(label)] == ":" or "," in rest[0] or is_category
    return (label, rest[0]) if is_label else ("", text)


def _items(text: str) -> Iterator[tuple[str, str]]:
    """Each name, with what its brackets say."""
    for item in _ITEM.findall(text):
        if item := re.sub(r"^(?:and|und) ", "", item.strip()).removesuffix("."):
            found = _DETAILED.fullmatch(item)
            yield (found[1], found[2] or found[3] or "") if found else (item, "")


def _proficiency(detail: str) -> Values:
    years = _YEARS.search(detail)
    number = float(years[1].replace(",", ".")) if years else None
    return filled({"level": skill_level(detail), "years": number})


def _certification(text: str) -> Values:
    expiry = _EXPIRY.search(text)
    text, date = _without_date(_EXPIRY.sub("", text).strip())
    parts = _PARTS.split(text) if _PARTS.search(text) else COMMA.split(text)
    if len(parts) == 1 and (bracketed := re.fullmatch(r"(.+) \(([^()]*[a-z][^()]*)\)?", text)):
        parts = list(bracketed.groups())
    # "Solutions Architect - Associate" is one name.
    if len(parts) > 1 and re.match(r"Associate|Professional|Foundation|Specialty", parts[1]):
        parts[:2] = [text[: text.index(parts[1], len(parts[0])) + len(parts[1])]]
        parts = [*COMMA.split(parts[0]), *parts[1:]]
    expires = _without_date(expiry[1])[1] if expiry else ""
    return {"name": parts[0], "issuer": ", ".join(parts[1:]), "date": date, "expires": expires}


def _without_date(text: str) -> tuple[str, str]:
    dated = find_period(text)
    return (dated.rest, dated.periods[0].start) if dated else (text, "")
