"""What a lesson is, and which of them a note's text holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from mkdocs_knowledge.markup.document import Reference
from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.markup.spans import typed_references
from mkdocs_knowledge.memory.extensions import LESSON, PATTERN, is_lessons_file
from mkdocs_knowledge.memory.lessons.outline import Outline, Section, read_outline
from mkdocs_knowledge.memory.lessons.sources import LESSONS, folder_below, may_be_pattern
from mkdocs_knowledge.memory.lessons.unescaping import unescaped
from mkdocs_knowledge.paths import VaultPath, fold, stem
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.text.dates import Date, read_date
from mkdocs_knowledge.vault.notes import UNTYPED, Properties
from mkdocs_knowledge.wiki.properties import written_date
from mkdocs_knowledge.wiki.relations import read_relation

Entry = TypeVar("Entry")

_GROUP = re.compile(r"(?<=\S) (?:patterns|lessons)$", re.IGNORECASE)
_REMARK = re.compile(" [-–—] ")
_NOTE_IN_CODE = re.compile(r"`([^`\n]+\.md(?:#[^`\n]+)?)`")


@dataclass(frozen=True)
class Lesson:
    id: str
    """Its note's path, with `#anchor` if it is a section."""
    path: VaultPath
    line: int
    title: str
    category: str
    date: str | None
    """In ISO form, as exact as it was written."""
    problem: str
    solution: str
    pattern: str
    """The principle to follow."""
    context: str
    example: str
    feature: str
    tags: tuple[str, ...]
    related: tuple[str, ...]
    """The names of other notes, as they are typed."""


@dataclass(frozen=True)
class Parsed(Generic[Entry]):
    entries: tuple[Entry, ...] = ()
    problems: tuple[Problem, ...] = ()


class _Place(NamedTuple):
    section: Section
    id: str
    category: str
    """Unless the section names one."""
    properties: Properties


def parse_lessons(path: VaultPath, text: str) -> Parsed[Lesson]:
    outline = read_outline(path, text)
    if may_be_pattern(path) and outline.whole().line_of("template"):
        return Parsed()
    is_ours = is_lessons_file(path) or fold(outline.properties.type) == LESSON
    lessons, problems = [], list[Problem]()
    for place in _places(path, outline):
        missing = [name.title() for name in place.section.lacks]
        if not missing:
            lessons.append(_lesson(path, place, _date(path, place, problems)))
        elif is_ours and len(missing) == 1:
            cause = f"the lesson has no {missing[0]}, so it is left out"
            problems.append(Problem(path, place.section.line, cause, f"Add `**{missing[0]}:**`"))
    return Parsed(tuple(lessons), tuple(problems))


def category_in(properties: Properties) -> str:
    names = map(plain_text, properties.categories)
    return next((n for n in names if fold(n) not in (LESSON, PATTERN, fold(UNTYPED))), "")


def first_line(section: Section, name: str) -> str:
    return plain_text(section.text(name).partition("\n")[0])


def related_in(section: Section, properties: Properties) -> tuple[str, ...]:
    names = [target_of(read_relation(r)[1]) for r in properties.relations if r.key == "related"]
    names += (name for line in section.markdown("related").split("\n") for name in _names_in(line))
    return tuple(dict.fromkeys(filter(None, names)))


def target_of(reference: Reference) -> str:
    return f"{reference.target}#{reference.fragment}" if reference.fragment else reference.target


def _names_in(line: str) -> list[str]:
    """Its links, the notes that it names in code, or else its words up to a remark."""
    links = [target_of(reference) for _, reference in typed_references(line)]
    words = unescaped(_REMARK.split(line.lstrip("-*+ "))[0]).strip("*")
    return links or _NOTE_IN_CODE.findall(line) or [words]


def _places(path: VaultPath, outline: Outline) -> Iterator[_Place]:
    properties = outline.properties
    category = category_in(properties) or folder_below(LESSONS, path)
    sections = [section for section in outline.sections if section.anchor]
    complete = sum(not section.lacks for section in sections)
    if not is_lessons_file(path) and complete < 2:
        yield _Place(outline.whole(), path, category, properties)
        return
    inherited = Properties(tags=properties.tags)  # The note's date and links are no one lesson's.
    for section in sections:
        yield _Place(section, f"{path}#{section.anchor}", _group(section) or category, inherited)


def _group(section: Section) -> str:
    """`Backend`, below `## Backend Patterns`."""
    parent = section.parent
    if not parent or is_lessons_file(f"{parent.title}.md"):
        return ""
    name = _GROUP.sub("", parent.title)
    is_note_title = parent.level == 1 and name == parent.title
    return "" if is_note_title else name


def _date(path: VaultPath, place: _Place, problems: list[Problem]) -> Date | None:
    if typed := first_line(place.section, "date"):
        try:
            return read_date(typed)
        except ValueError as fault:
            cause = f"the Date ({typed[:40]}) {fault}, so it is ignored"
            line = place.section.line_of("date") or 1
            problems.append(Problem(path, line, cause, "Write it as YYYY-MM-DD"))
    return place.properties.created or place.properties.updated


def _lesson(path: VaultPath, place: _Place, date: Date | None) -> Lesson:
    section = place.section
    return Lesson(
        id=place.id,
        path=path,
        line=section.line,
        title=section.title or stem(path),
        category=first_line(section, "category") or place.category,
        date=str(written_date(date)) if date else None,
        problem=section.text("problem"),
        solution=section.text("solution"),
        pattern=section.text("pattern"),
        context=section.text("context"),
        example=section.text("example"),
        feature=section.text("feature"),
        tags=place.properties.tags,
        related=related_in(section, place.properties),
    )
