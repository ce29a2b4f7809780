"""Adds a lesson as a private note. Its result reveals only what the library's source holds."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.convert.retry import retry
from mkdocs_knowledge.memory import events
from mkdocs_knowledge.memory.extensions import LESSON
from mkdocs_knowledge.memory.lessons.library import Library, named, only
from mkdocs_knowledge.memory.lessons.parser import LESSONS, Lesson, Pattern, parse_lessons
from mkdocs_knowledge.memory.lessons.similarity import near_duplicates
from mkdocs_knowledge.memory.lessons.writer import (
    as_example,
    as_field,
    checked,
    folder_for,
    headline,
    link_to,
    private_note,
    refuse_ignored,
    tidied,
)
from mkdocs_knowledge.paths import VaultPath, join
from mkdocs_knowledge.problems import Problem, UsageError
from mkdocs_knowledge.storage.atomic import create_file
from mkdocs_knowledge.text.cleaning import as_tags, one_line
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.text.filenames import file_stem

MAX_FIELD_LENGTH = 100_000
MAX_ITEMS = 100
"""The limit for tags, and for related entries."""

_TEXTS = ("category", "problem", "solution", "pattern", "context", "example", "title")
_REQUIRED = _TEXTS[:3]
_MAX_SIMILAR = 3
_NAME_WORDS = 6
_PAUSES = (0.02, 0.1, 0.3)  # Before each retry, for a scanner or a sync client to let go.


@dataclass(frozen=True)
class NewLesson:
    """The fields of a lesson to add."""

    category: str
    problem: str
    solution: str
    pattern: str = ""
    context: str = ""
    example: str = ""
    title: str = ""
    """Default: the start of the problem."""
    tags: Sequence[str] = ()
    related: Sequence[str] = ()
    """Ids or names of lessons and patterns."""


@dataclass(frozen=True)
class SimilarLesson:
    id: str
    title: str
    likeness: float


@dataclass(frozen=True)
class AddedLesson:
    """A stored lesson, with its possible duplicates."""

    lesson: Lesson
    similar: tuple[SimilarLesson, ...]
    """Earlier lessons that it may repeat, the closest first."""
    warnings: tuple[Problem, ...]
    content: bytes


def add_lesson(library: Library, context: Context, new: NewLesson) -> AddedLesson:
    """Write a lesson's note. Raises UsageError, with nothing written, if it is not valid."""
    new, earlier = _validated(new), library.lessons()
    linkable: list[Lesson | Pattern] = [*earlier, *library.patterns()] if new.related else []
    related = [_entry(name, linkable) for name in new.related]
    content = _note(new, list(map(link_to, related)))
    folder = folder_for(context, LESSONS, new.category, (lesson.path for lesson in earlier))
    start = join(folder, file_stem(" ".join(new.title.split()[:_NAME_WORDS])))
    refuse_ignored(context, VaultPath(f"{start}.md"), related)
    create = partial(_create, context, start, content)
    path = retry(create, OSError, len(_PAUSES) + 1, lambda _, failures: _PAUSES[failures - 1])
    (lesson,) = parse_lessons(path, decode(content)).entries
    details = {"title": lesson.title, "category": lesson.category}
    warnings = events.record_event(context, events.EventType.LESSON_ADDED, path, **details)
    return AddedLesson(lesson, _similar(lesson, earlier), tuple(warnings), content)


def _validated(new: NewLesson) -> NewLesson:
    if long := [name for name in _TEXTS if len(getattr(new, name)) > MAX_FIELD_LENGTH]:
        raise UsageError(
            f"The {long[0]} is longer than {MAX_FIELD_LENGTH:,} characters. Shorten it."
        )
    if max(len(new.tags), len(new.related)) > MAX_ITEMS:
        raise UsageError(f"A lesson takes at most {MAX_ITEMS} tags and as many related entries.")
    texts = {name: tidied(getattr(new, name)) for name in _TEXTS}
    if missing := [name for name in _REQUIRED if not texts[name].strip()]:
        raise UsageError(
            f"A lesson needs a category, a problem and a solution. Missing: {', '.join(missing)}."
        )
    texts["category"] = one_line(texts["category"])
    texts["title"] = one_line(texts["title"]) or headline(texts["problem"])
    return replace(new, **texts)


def _entry(name: str, entries: Sequence[Lesson | Pattern]) -> Lesson | Pattern:
    if not (entry := only(named(name, entries), name)):
        raise UsageError(f"`{name}` is no lesson or pattern, so it cannot be related.")
    return entry


def _note(new: NewLesson, links: list[str]) -> bytes:
    head = {
        "title": new.title,
        "type": LESSON,
        "categories": [new.category, LESSON],
        "tags": as_tags(new.tags),
        "created": datetime.now().astimezone().isoformat(timespec="milliseconds"),
        "related": list(dict.fromkeys(links)),
    }
    sections = {
        "Problem": as_field(new.problem),
        "Solution": as_field(new.solution),
        "Pattern": as_field(new.pattern),
        "Context": as_field(new.context),
        "Example": as_example(new.example),
    }
    return private_note(head, sections)


def _create(context: Context, start: str, content: bytes) -> VaultPath:
    """Create the note with a random suffix, since a counter would reveal private notes."""
    while True:
        path = VaultPath(f"{start}-{secrets.token_hex(3)}.md")
        if create_file(checked(context, path), content):
            return path


def _similar(lesson: Lesson, earlier: Sequence[Lesson]) -> tuple[SimilarLesson, ...]:
    closest = near_duplicates(lesson, earlier)[:_MAX_SIMILAR]
    return tuple(SimilarLesson(other.id, other.title, round(score, 2)) for other, score in closest)
