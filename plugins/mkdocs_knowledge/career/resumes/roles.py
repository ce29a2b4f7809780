"""Reads the roles and the projects of a CV."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from mkdocs_knowledge.career.language.grammar import is_title, past_predicate
from mkdocs_knowledge.career.reading.lines import Line
from mkdocs_knowledge.career.resumes.drafts import Resume, Values
from mkdocs_knowledge.career.resumes.education import SCHOOL
from mkdocs_knowledge.career.resumes.lists import skills_in
from mkdocs_knowledge.career.resumes.outline import COMMA, Entry, entries, is_header
from mkdocs_knowledge.career.resumes.periods import Period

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


def read_roles(lines: Sequence[Line], resume: Resume, is_known: IsKnown) -> None:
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


def read_projects(lines: Sequence[Line], resume: Resume, is_known: IsKnown) -> None:
    found, before = entries(lines)
    for entry in [*_named(before, resume), *found]:
        first = entry.body[0] if entry.body and is_header(entry.body[0]) else None
        if first and (not entry.header or _organization(first.text, is_known) > 0):
            entry.header.append(entry.body.pop(0).text)
        name, *others = entry.parts or [""]
        owner = next((each for each in others if _organization(each, is_known) > 0), "")
        body = _body([*(Line(each) for each in others if each != owner), *entry.body], resume)
        points = [f"- {point}" for point in body.pop("achievements")]
        body["description"] = "\n".join([body["description"], *points]).strip()
        values = {"name": name, "organization": owner and {"name": owner}} | body
        resume.add("project", *(values | period.values for period in entry.periods))


def _organization(text: str, is_known: IsKnown) -> int:
    """Above zero for what looks like an organization, and below for a job title."""
    is_company = bool(_COMPANY.search(text) or SCHOOL.search(text))
    return 3 * is_known(COMMA.split(text)[0]) + is_company - is_title(text)


def _complete_header(entry: Entry, is_known: IsKnown) -> None:
    """Lines after the dates belong to it while its title, employer or place is missing."""
    while entry.body and is_header(entry.body[0]):
        parts, text = entry.parts, entry.body[0].text
        pieces = [piece for part in parts for piece in COMMA.split(part)]
        has_employer = any(_organization(piece, is_known) > 0 for piece in pieces)
        is_whole = len(parts) > 1 or (has_employer and any(map(is_title, pieces)))
        is_employer = not has_employer and _organization(text, is_known) > 0 and len(text) < 60
        if is_whole and not is_employer and not _PLACE.fullmatch(text):
            return
        entry.header.append(entry.body.pop(0).text)


def _role_names(parts: list[str], is_known: IsKnown, employer: Values) -> Iterator[Values]:
    """`employer` is that of the entry before, under which further roles may be listed."""
    if len(parts) == 1:
        yield from _from_commas(COMMA.split(parts[0]), is_known, employer)
        return
    places = [p for p in parts[1:] if _PLACE.fullmatch(p) and not _organization(p, is_known)]
    named = [part for part in parts if part not in places] if len(parts) > 2 else parts
    scores = {part: _organization(part, is_known) for part in named}
    pairs = [(title, owner) for title in named[:3] for owner in named[:3] if title != owner]
    best = max((scores[owner] - scores[title] for title, owner in pairs), default=0)
    chosen = [(title, owner) for title, owner in pairs if scores[owner] - scores[title] == best]
    for title, owner in chosen[: 1 if best else 2]:
        name, *place = [owner] if is_known(owner) else COMMA.split(owner)
        rest = [part for part in parts if part not in (title, owner)]
        yield _role(title, name, [*place, *rest])


def _from_commas(pieces: list[str], is_known: IsKnown, employer: Values) -> Iterator[Values]:
    scores = [_organization(piece, is_known) for piece in pieces]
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


def _body(lines: Sequence[Line], resume: Resume) -> Values:
    told = [line for line in lines if not _SKILLS.match(line.text) and not line.text.endswith(":")]
    listed = (found[1] for line in lines if (found := _SKILLS.match(line.text)))
    skills = [name for text in listed for name in skills_in(text, resume)]
    if len(told) > 1 and not any(line.bullet for line in told):
        # Browsers draw their bullets, and so leave none in a PDF's text.
        told = [
            line._replace(bullet=not line.text.endswith(".") or _is_a_deed(line)) for line in told
        ]
    texts = [(line.bullet, line.text.replace("\t", " ")) for line in told]
    return {
        "description": " ".join(text for is_point, text in texts if not is_point),
        "achievements": [text for is_point, text in texts if is_point],
        "skills-used": skills,
    }


def _is_a_deed(line: Line) -> bool:
    return bool(past_predicate(line.text))


def _named(lines: Sequence[Line], resume: Resume) -> list[Entry]:
    """Projects without dates, each under a heading or as "Name: what it is"."""
    found: list[Entry] = []
    for line in lines:
        name, *told = re.split(r": | [–—-] |\t", line.text, maxsplit=1)
        is_named = len(name.split()) <= 5 and (told or is_header(line))
        if is_named and not _SKILLS.match(line.text):
            found.append(Entry([Period("", "")], [name], list(map(Line, told))))
        elif found:
            found[-1].body.append(line)
        else:
            resume.unread.append(line.text)
    return found
