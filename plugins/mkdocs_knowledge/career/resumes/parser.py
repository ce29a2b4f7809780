"""Reads a CV that was written for people."""

import re
from collections.abc import Sequence
from itertools import takewhile

from mkdocs_knowledge.career.language.grammar import is_title
from mkdocs_knowledge.career.language.lexicon import Key, SkillLexicon
from mkdocs_knowledge.career.reading.lines import DocumentLine
from mkdocs_knowledge.career.resumes.drafts import Resume, Values, name_values
from mkdocs_knowledge.career.resumes.outline import HEAD, OTHER, section_named, sections
from mkdocs_knowledge.career.resumes.sections import (
    IsKnown,
    read_certifications,
    read_education,
    read_languages,
    read_projects,
    read_publications,
    read_roles,
    read_skills,
)

_DOCUMENT = re.compile(
    r"(?i)(?<!\W)\W*+\b(?:curriculum vitae|lebenslauf|r[eé]sum[eé]|cv)\b\W*|^name:?\s"
)
_NAME = re.compile(
    r"[^\W\da-z][\w'’.-]*(?: (?:[^\W\da-z][\w'’.-]*|v[ao]n|de[lnr]?|d[ai]|zu|bin)){1,4}"
)
_CONTACTS = {
    "email": re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"),
    "linkedin": re.compile(r"(?i)(?<!\S)\S*(?:linkedin\.com|\.\w+)/in/\S+"),
    "website": re.compile(r"(?i)https?://\S+|www\.\S+|^[\w-]+(?:\.[\w-]+)*\.[a-z]{2,6}(?:/\S*)?$"),
    "phone": re.compile(r"(?!\d\d?\.\d\d?\.\d{4})(?:[+(]|\b)\d(?:[ ()/.–-]{0,3}\d){7,15}"),
}
_LABEL = re.compile(
    r"(?i)(?:(?P<place>address|location|adresse|anschrift|wohnort)|e-?mail|phone|tel(?:efon|\.)?"
    r"|mobile?|web(?:site)?|linkedin)(?::\s*|\t|$)"
)
_PLACE = re.compile(r".*\b\d{4,5} [^\W\d].*|[^\W\d][\w .-]{1,30}, [^\W\d][\w .]{1,25}")
_PRIVATE = re.compile(r"(?i)geb(?:oren|urts|\.)|born|birth|familienstand|nationalit|staatsang")
_SEPARATOR = re.compile(r"\t| [|·•] ")
_SHORTEST_SUMMARY = 12
"""In words."""


def parse_resume(lines: Sequence[DocumentLine], is_known: IsKnown) -> Resume:
    resume, name = Resume(), _name_line(lines)
    parts = sections(lines, name)
    resume.add("person", _person(name, parts[HEAD], parts["summary"], resume))
    read_skills(parts["skill"], resume)
    read_languages(parts["language"], resume)
    read_roles(parts["experience"], resume, is_known)
    read_projects(parts["project"], resume, is_known)
    read_education(parts["education"], resume)
    read_certifications(parts["certification"], resume)
    read_publications(parts["publication"], resume)
    resume.unread += [line.text for line in parts[OTHER]]
    _unify_skills(resume)
    return resume


def _unify_skills(resume: Resume) -> None:
    """Give synonyms one name, so that `K8s` in a role is the `Kubernetes` among the skills."""
    lexicon, names = SkillLexicon(), dict[Key, str]()

    def first_name(name: str) -> str:
        return names.setdefault(min(lexicon.keys_of_names([name]), default=(name,)), name)

    for draft in resume.drafts:
        for values in draft.readings:
            if draft.type == "skill":
                values["name"] = first_name(values["name"])
            if "skills-used" in values:
                values["skills-used"] = list(map(first_name, values["skills-used"]))


def _name_line(lines: Sequence[DocumentLine]) -> DocumentLine | None:
    """Return the largest line that reads as a name, or else one near the top."""
    largest = [line for line in lines if line.heading == 1 or line.text.lower().startswith("name")]
    top = takewhile(lambda line: section_named(line.text) in (None, HEAD), lines[:6])
    names = (line for line in [*largest, *top] if _name_in(line))
    return next(names, None)


def _name_in(line: DocumentLine) -> str:
    text = _DOCUMENT.sub("", line.text).strip()
    name = re.split(r"\t|, | [|·–—-] ", text)[0]
    is_name = _NAME.fullmatch(name) or (line.heading == 1 and name[:1] > "ӿ")
    return name if is_name and not section_named(name) and not _is_a_title(name, line) else ""


def _is_a_title(name: str, line: DocumentLine) -> bool:
    return is_title(name) and line.heading != 1


def _person(
    name: DocumentLine | None, head: list[DocumentLine], summary: list[DocumentLine], resume: Resume
) -> Values:
    contact: Values = {}
    beside = _SEPARATOR.split(name.text)[1:] if name and not _DOCUMENT.search(name.text) else []
    texts = [*beside, *(line.text for line in head if not _DOCUMENT.fullmatch(line.text))]
    rest = [part for text in texts for part in _without_contacts(text, contact)]
    headline = next((t for t in rest if is_title(t) and len(t.split()) < _SHORTEST_SUMMARY), "")
    prose = [text for text in rest if len(text.split()) >= _SHORTEST_SUMMARY]
    resume.unread += [text for text in rest if text != headline and text not in prose]
    return {
        "name": name_values(_name_in(name)) if name else None,
        "headline": headline,
        "contact": contact,
        "summary": " ".join([*prose, *(line.text for line in summary)]),
    }


def _without_contacts(text: str, contact: Values) -> list[str]:
    """Move a line's contact details into `contact`, and return its other parts."""
    if _PRIVATE.match(text) or len(text.split()) > 3 * _SHORTEST_SUMMARY:
        return [text]
    if (label := _LABEL.match(text)) and label["place"]:
        contact.setdefault("location", text[label.end() :])
        return []
    parts = (_LABEL.sub("", part, count=1).strip() for part in _SEPARATOR.split(text))
    return [part for part in parts if part and not _is_contact(part, contact)]


def _is_contact(text: str, contact: Values) -> bool:
    rest = text
    for key, pattern in _CONTACTS.items():
        if key not in contact and (found := pattern.search(rest)):
            contact[key], rest = found[0].rstrip(",;"), rest.replace(found[0], "")
    if "location" not in contact and _PLACE.fullmatch(rest.strip(" ,")) and not is_title(rest):
        contact["location"] = rest.strip(" ,")
        return True
    return rest != text
