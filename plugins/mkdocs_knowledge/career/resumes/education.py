"""Reads the education of a CV."""

import re
from collections.abc import Sequence

from mkdocs_knowledge.career.reading.lines import Line
from mkdocs_knowledge.career.resumes.drafts import Resume, Values
from mkdocs_knowledge.career.resumes.outline import COMMA, Entry, entries
from mkdocs_knowledge.career.resumes.periods import Period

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


def read_education(lines: Sequence[Line], resume: Resume) -> None:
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


def _undated(lines: Sequence[Line]) -> list[Entry]:
    found: list[Entry] = []
    for line in lines:
        if found and _adds_to_education(Entry([], found[-1].header, [line])):
            found[-1].header.append(line.text)
        else:
            found.append(Entry([Period("", "")], [line.text]))
    return found


def _adds_to_education(entry: Entry) -> bool:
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
    field = _field(titled.replace(degree, "", 1)) or _field(next(studied, ""))
    follows = beside[0] if beside and not SCHOOL.search(beside[0]) else ""
    leads = pieces[0] if pieces[0] not in (titled, institution) else ""
    field = field or (follows if follows != institution else "") or leads
    used = (titled, institution)
    resume.unread += [each for each in pieces if each not in used and _field(each) != _field(field)]
    return {"institution": institution, "degree": degree, "field": field}


def _degree_in(text: str) -> str:
    return found[0] if (found := _DEGREE.search(text)) else ""


def _field(text: str) -> str:
    return _STUDIES.sub("", text.strip(" :–-")).strip(" :()")
