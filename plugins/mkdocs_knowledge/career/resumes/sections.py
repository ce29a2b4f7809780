"""Parses the sections of a CV: skills, languages, certifications, education, roles and projects."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from mkdocs_knowledge.career.language.grammar import is_title, language_code, past_predicate
from mkdocs_knowledge.career.language.terms import TermKind, rank
from mkdocs_knowledge.career.postings.matching import SKILL_LEVELS
from mkdocs_knowledge.career.reading.lines import DocumentLine
from mkdocs_knowledge.career.resumes.drafts import Resume, Values, filled
from mkdocs_knowledge.career.resumes.outline import (
    COMMA,
    Period,
    ResumeEntry,
    entries,
    find_period,
    is_header,
)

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

SCHOOL = re.compile(
    r"(?i)universi|college|school|institut|a[ck]adem|schule|gymnasium|polytechn|école|\b(?-i:TU|FH|TH)\b"
)
_DEGREE = re.compile(
    r"(?i)\b(?:(?:bachelor|master|doctor)(?:['’]s)?(?: degree| of (?:science|arts|engineering|laws"
    r"|philosophy|business administration))?(?!\w)|[bm]\.? ?(?:sc|eng|a|s)\b\.?|ph\.? ?d\b\.?|mba\b"
    r"|dipl(?:oma?\b|\.-\w+\.)|dr\.(?: rer\. \w+\.|-ing\.)?|promotion|abitur|a-levels|staatsexamen"
    r"|ausbildung)(?: \((?:hons|fh|dr\.[-\w. ]+|[bm]\.? ?\w{1,3}\.?)\))?"
)
_STUDIES = re.compile(r"(?i)^(?:studium(?: der| des)?|abschluss:?|in|of|zu[mr])(?: |$)|\(\)")
_GRADE = re.compile(r"(?i)\b(?:gpa|grade|note|abschlussnote|thesis|schwerpunkt)\b")

IsKnown = Callable[[str], bool]
"""Whether the graph has an organization of this name."""

_COMPANY = re.compile(
    r"\b(?:g?GmbH|AG|SE|KG|AB|Inc|LLC|LLP|Ltd|Limited|plc|Corp\w*|Co|Company|Group|Gruppe|Bank"
    r"|e\. ?V|B\.V|Labs|Partners|Foundation|Hospital|Council|Stadtwerke|Klinikum|Self-employed"
    r"|Freelance)\b"
)
_PLACE = re.compile(r"(?i:remote|hybrid)|[A-ZÄÖÜ][\w.-]+(?: [\w.-]+){0,2}, [A-ZÄÖÜ][\w ]{1,20}")
_SKILLS = re.compile(
    r"(?i)(?:skills|technolog\w+|tech(?: stack)?|stack|tools|environment|kenntnisse|umfeld):\s*(.+)"
)


def read_skills(lines: Sequence[DocumentLine], resume: Resume) -> None:
    """Add a draft for each skill, and for each language that is listed among them."""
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
    """Add a draft for each skill in a list, and return their names."""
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


def read_languages(lines: Sequence[DocumentLine], resume: Resume) -> None:
    for line in lines:
        first, _, rest = _RATING.sub("", line.text).replace(":\t", "\t").partition("\t")
        is_row = language_code(first) and not language_code(re.split(r"\W", rest)[0])
        for name, detail in [(first, rest)] if is_row else _items(f"{first}\t{rest}"):
            word, _, level = name.partition(" ")
            last = resume.drafts[-1] if resume.drafts else None
            if language_code(word):
                stated = f"{level} ({detail})" if level and detail else level or detail
                resume.add("language", {"language": word, "level": stated})
            elif last and last.type == "language" and rank(name, TermKind.LEVEL):
                last.readings[0].setdefault("level", name)
            else:
                skills_in(name, resume)


def read_certifications(lines: Sequence[DocumentLine], resume: Resume) -> None:
    found: list[Values] = []
    for line in lines:
        values = _certification(_ISSUED.sub("", line.text))
        if found and not (values["name"] and found[-1]["name"]):  # A date on a line of its own.
            found[-1] |= filled(values)
        else:
            found.append(values)
    for values in found:
        resume.add("certification", values)


def read_publications(lines: Sequence[DocumentLine], resume: Resume) -> None:
    for line in lines:
        text, date = _without_date(line.text.rstrip("."))
        quoted = _QUOTED.search(text)
        title, venue = quoted.groups() if quoted else (text.replace("\t", " "), "")
        resume.add("publication", {"title": title, "venue": venue.strip(" ,."), "date": date})


def skill_level(words: str) -> str | None:
    value = rank(words, TermKind.LEVEL)
    reached = [name for name, least in SKILL_LEVELS.items() if least <= value]
    return "intermediate" if "intermediate" in words.lower() else next(reversed(reached), None)


def _labelled(text: str) -> tuple[str, str]:
    """Split a row into its label and its items. "Python: expert" has no label."""
    label, *rest = re.split(r":(?:\s+|$)|\t", text, maxsplit=1)
    if not rest or "," in label:
        return "", text
    if _proficiency(rest[0]) and "," not in rest[0] and "(" not in rest[0]:
        return "", f"{label} ({rest[0]})"
    is_category = any(re.search(words, label, re.IGNORECASE) for words in _CATEGORIES.values())
    is_label = text[len(label)] == ":" or "," in rest[0] or is_category
    return (label, rest[0]) if is_label else ("", text)


def _items(text: str) -> Iterator[tuple[str, str]]:
    """Yield each name in a list, with the details in its brackets."""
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


def read_education(lines: Sequence[DocumentLine], resume: Resume) -> None:
    found, before = entries(lines)
    for entry in [*_undated(before), *found]:
        while entry.body and len(entry.header) < 3 and _adds_to_education(entry):
            entry.header.append(entry.body.pop(0).text)
        resume.unread += [line.text for line in entry.body]
        if values := _education(entry.parts, resume):
            dates = (p.values if p.end else {"end": p.start} for p in entry.periods)
            resume.add("education", *(values | each for each in dates))
        else:
            resume.unread += entry.header


def _undated(lines: Sequence[DocumentLine]) -> list[ResumeEntry]:
    found: list[ResumeEntry] = []
    for line in lines:
        if found and _adds_to_education(ResumeEntry([], found[-1].header, [line])):
            found[-1].header.append(line.text)
        else:
            found.append(ResumeEntry([Period("", "")], [line.text]))
    return found


def _adds_to_education(entry: ResumeEntry) -> bool:
    header, text = " ".join(entry.header), entry.body[0].text
    lacks = [kind for kind in (SCHOOL, _DEGREE) if not kind.search(header)]
    return any(kind.search(text) or len(entry.parts) < 2 for kind in lacks)


def _education(parts: list[str], resume: Resume) -> Values | None:
    pieces = [piece for part in parts for piece in COMMA.split(part)]
    resume.unread += filter(_GRADE.search, pieces)
    pieces = [piece for piece in pieces if not _GRADE.search(piece)]
    titled = next((piece for piece in pieces if _degree_in(piece)), "")
    others = [piece for piece in pieces if piece != titled]
    institution = next(filter(SCHOOL.search, others), others[-1] if others else "")
    if not institution or not (titled or SCHOOL.search(institution)):
        return None
    degree = _degree_in(titled)
    beside = pieces[pieces.index(titled) + 1 :] if titled else []
    studied = (piece for piece in others if _STUDIES.match(piece))
    field = _field_of_study(titled.replace(degree, "", 1)) or _field_of_study(next(studied, ""))
    follows = beside[0] if beside and not SCHOOL.search(beside[0]) else ""
    leads = pieces[0] if pieces[0] not in (titled, institution) else ""
    field = field or (follows if follows != institution else "") or leads
    used = (titled, institution)
    resume.unread += [
        each
        for each in pieces
        if each not in used and _field_of_study(each) != _field_of_study(field)
    ]
    return {"institution": institution, "degree": degree, "field": field}


def _degree_in(text: str) -> str:
    return found[0] if (found := _DEGREE.search(text)) else ""


def _field_of_study(text: str) -> str:
    return _STUDIES.sub("", text.strip(" :–-")).strip(" :()")


def read_roles(lines: Sequence[DocumentLine], resume: Resume, is_known: IsKnown) -> None:
    found, before = entries(lines)
    resume.unread += [line.text for line in before]
    employer: Values = {}
    for entry in found:
        _complete_header(entry, is_known)
        names = list(_role_names(entry.parts, is_known, employer))
        if not names:
            resume.unread += [*entry.header, *(line.text for line in entry.body)]
            continue
        body, employer = _body(entry.body, resume), names[0]["organization"]
        readings = product(names, entry.periods)
        resume.add("experience", *(each | period.values | body for each, period in readings))


def read_projects(lines: Sequence[DocumentLine], resume: Resume, is_known: IsKnown) -> None:
    found, before = entries(lines)
    for entry in [*_undated_projects(before, resume), *found]:
        first = entry.body[0] if entry.body and is_header(entry.body[0]) else None
        if first and (not entry.header or _organization_score(first.text, is_known) > 0):
            entry.header.append(entry.body.pop(0).text)
        name, *others = entry.parts or [""]
        owner = next((each for each in others if _organization_score(each, is_known) > 0), "")
        body = _body(
            [*(DocumentLine(each) for each in others if each != owner), *entry.body], resume
        )
        points = [f"- {point}" for point in body.pop("achievements")]
        body["description"] = "\n".join([body["description"], *points]).strip()
        values = {"name": name, "organization": owner and {"name": owner}} | body
        resume.add("project", *(values | period.values for period in entry.periods))


def _organization_score(text: str, is_known: IsKnown) -> int:
    """Return a score above zero for a likely organization, and below zero for a job title."""
    is_company = bool(_COMPANY.search(text) or SCHOOL.search(text))
    return 3 * is_known(COMMA.split(text)[0]) + is_company - is_title(text)


def _complete_header(entry: ResumeEntry, is_known: IsKnown) -> None:
    """Move lines from the body to the header while that lacks a title, an employer or a place."""
    while entry.body and is_header(entry.body[0]):
        parts, text = entry.parts, entry.body[0].text
        pieces = [piece for part in parts for piece in COMMA.split(part)]
        has_employer = any(_organization_score(piece, is_known) > 0 for piece in pieces)
        is_whole = len(parts) > 1 or (has_employer and any(map(is_title, pieces)))
        is_employer = (
            not has_employer and _organization_score(text, is_known) > 0 and len(text) < 60
        )
        if is_whole and not is_employer and not _PLACE.fullmatch(text):
            return
        entry.header.append(entry.body.pop(0).text)


def _role_names(parts: list[str], is_known: IsKnown, employer: Values) -> Iterator[Values]:
    """Yield the possible readings of a role's header. `employer` is that of the entry before."""
    if len(parts) == 1:
        yield from _from_commas(COMMA.split(parts[0]), is_known, employer)
        return
    places = [p for p in parts[1:] if _PLACE.fullmatch(p) and not _organization_score(p, is_known)]
    named = [part for part in parts if part not in places] if len(parts) > 2 else parts
    scores = {part: _organization_score(part, is_known) for part in named}
    pairs = [(title, owner) for title in named[:3] for owner in named[:3] if title != owner]
    best = max((scores[owner] - scores[title] for title, owner in pairs), default=0)
    chosen = [(title, owner) for title, owner in pairs if scores[owner] - scores[title] == best]
    for title, owner in chosen[: 1 if best else 2]:
        name, *place = [owner] if is_known(owner) else COMMA.split(owner)
        rest = [part for part in parts if part not in (title, owner)]
        yield _role(title, name, [*place, *rest])


def _from_commas(pieces: list[str], is_known: IsKnown, employer: Values) -> Iterator[Values]:
    scores = [_organization_score(piece, is_known) for piece in pieces]
    if len(pieces) == 1:
        if employer and scores[0] < 0:
            yield _role(pieces[0], employer["name"], [])
    elif scores[0] > 0 or (scores[0] == 0 and min(scores) < 0):
        at = scores.index(min(scores[1:]), 1)
        yield _role(pieces[at], pieces[0], pieces[1:at] + pieces[at + 1 :])
    else:
        likely = [scores.index(max(scores))] if max(scores) > 0 else range(1, len(pieces))[:2]
        yield from (_role(", ".join(pieces[:at]), pieces[at], pieces[at + 1 :]) for at in likely)
        if scores == [0, 0]:
            yield _role(pieces[1], pieces[0], [])


def _role(title: str, organization: str, place: Sequence[str]) -> Values:
    name = organization.removeprefix("the ")
    return {"title": title, "organization": {"name": name}, "location": ", ".join(place)}


def _body(lines: Sequence[DocumentLine], resume: Resume) -> Values:
    told = [line for line in lines if not _SKILLS.match(line.text) and not line.text.endswith(":")]
    listed = (found[1] for line in lines if (found := _SKILLS.match(line.text)))
    skills = [name for text in listed for name in skills_in(text, resume)]
    if len(told) > 1 and not any(line.bullet for line in told):
        # Browsers draw their bullets, and so leave none in a PDF's text.
        told = [
            line._replace(bullet=not line.text.endswith(".") or _is_achievement(line))
            for line in told
        ]
    texts = [(line.bullet, line.text.replace("\t", " ")) for line in told]
    return {
        "description": " ".join(text for is_point, text in texts if not is_point),
        "achievements": [text for is_point, text in texts if is_point],
        "skills-used": skills,
    }


def _is_achievement(line: DocumentLine) -> bool:
    return bool(past_predicate(line.text))


def _undated_projects(lines: Sequence[DocumentLine], resume: Resume) -> list[ResumeEntry]:
    """Return the projects without dates, each under a heading or as "Name: what it is"."""
    found: list[ResumeEntry] = []
    for line in lines:
        name, *told = re.split(r": | [–—-] |\t", line.text, maxsplit=1)
        is_named = len(name.split()) <= 5 and (told or is_header(line))
        if is_named and not _SKILLS.match(line.text):
            found.append(ResumeEntry([Period("", "")], [name], list(map(DocumentLine, told))))
        elif found:
            found[-1].body.append(line)
        else:
            resume.unread.append(line.text)
    return found
