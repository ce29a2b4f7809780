"""Turns lessons into a private pattern, and links them with it both ways.

All links stand in frontmatter, so that either side can be shared without a trace of the other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from mkdocs_knowledge.contexts import Context, IgnoredPaths
from mkdocs_knowledge.memory import events
from mkdocs_knowledge.memory.extensions import PATTERN
from mkdocs_knowledge.memory.lessons.composing import headline, private_note, tidied
from mkdocs_knowledge.memory.lessons.drafting import anonymous, draft
from mkdocs_knowledge.memory.lessons.filing import checked, folder_for, link_to, refuse_ignored
from mkdocs_knowledge.memory.lessons.lesson import Lesson
from mkdocs_knowledge.memory.lessons.library import Library, named, only
from mkdocs_knowledge.memory.lessons.pattern import Pattern, parse_pattern
from mkdocs_knowledge.memory.lessons.sources import PATTERNS
from mkdocs_knowledge.memory.lessons.suggesting import usual_category
from mkdocs_knowledge.memory.state import locked
from mkdocs_knowledge.paths import VaultPath, fold, join
from mkdocs_knowledge.problems import Problem, UsageError
from mkdocs_knowledge.storage.atomic import create_file, replace_file
from mkdocs_knowledge.text.cleaning import one_line
from mkdocs_knowledge.text.encoding import UneditableError, decode
from mkdocs_knowledge.text.filenames import file_stem
from mkdocs_knowledge.vault.frontmatter.editing import add_item

_UNCATEGORISED = "general"


@dataclass(frozen=True)
class Promotion:
    lessons: Sequence[str]
    """Their ids or names. The first is the model for the draft."""
    title: str = ""
    category: str = ""
    problem: str = ""
    solution: str = ""


@dataclass(frozen=True)
class Promoted:
    pattern: Pattern
    lessons: tuple[str, ...]
    unlinked: tuple[Problem, ...]
    """The lessons' notes that could not be given a link to the pattern."""
    warnings: tuple[Problem, ...]


def promote(library: Library, home: Context, wish: Promotion) -> Promoted:
    everyone = library.lessons()
    lessons = _chosen(wish.lessons, everyone)
    quoted = [anonymous(lesson, everyone) for lesson in lessons]
    title = one_line(wish.title) or _title(quoted)
    category = one_line(wish.category) or usual_category(lessons) or _UNCATEGORISED
    head = {
        "title": title,
        "type": PATTERN,
        "categories": [category, PATTERN],
        "created": date.today(),
        "related": list(map(link_to, lessons)),
    }
    content = private_note(head, draft(quoted, tidied(wish.problem), tidied(wish.solution)))
    folder = folder_for(home, PATTERNS, category, (pattern.id for pattern in library.patterns()))
    path = join(folder, f"{file_stem(title)}.md")
    refuse_ignored(home, path, lessons)
    pattern = _create(home, path, content)
    ids, unlinked = [lesson.id for lesson in lessons], tuple(_link_back(home, lessons, pattern))
    details = {"title": title, "category": category, "lessons": ids}
    warnings = events.record(home, events.Change.PATTERN_CREATED, pattern.id, **details)
    return Promoted(pattern, tuple(ids), unlinked, tuple(warnings))


def _chosen(names: Sequence[str], everyone: Sequence[Lesson]) -> list[Lesson]:
    found = {name: only(named(name, everyone), name) for name in names}
    if unknown := [f"`{name}`" for name, lesson in found.items() if not lesson]:
        raise UsageError(f"There is no lesson {', '.join(unknown)}. See `knowledge lesson list`.")
    if not found:
        raise UsageError("Name the lessons to promote.")
    return list(dict.fromkeys(filter(None, found.values())))


def _title(lessons: Sequence[Lesson]) -> str:
    """A pattern is called after its remedy, and never as one of its lessons is."""
    remedies = [*(each.pattern for each in lessons), *(each.solution for each in lessons)]
    titles = (headline(remedy) for remedy in remedies if remedy)
    fresh = (t for t in titles if not any(fold(each.title) in fold(t) for each in lessons))
    if not (title := next(fresh, "")):
        raise UsageError("Give the pattern a `--title`.")
    return title


def _create(home: Context, path: VaultPath, content: bytes) -> Pattern:
    (pattern,) = parse_pattern(path, decode(content)).entries
    link_to(pattern)  # Refuses a path that the lessons could not name.
    if not create_file(checked(home, path), content):
        raise UsageError(f"{path} exists already. Choose another `--title`.")
    return pattern


def _link_back(home: Context, lessons: Sequence[Lesson], pattern: Pattern) -> Iterator[Problem]:
    link, ignored = link_to(pattern), IgnoredPaths(home)
    for path in dict.fromkeys(lesson.path for lesson in lessons):
        if ignored.path(pattern.id) and not ignored.path(path):
            continue
        file = home.root / path
        try:
            with locked(home):
                replace_file(file, add_item(file.read_bytes(), "related", link))
        except (OSError, UneditableError) as error:
            fault = error.strerror if isinstance(error, OSError) else error
            yield Problem(path, 1, f"it cannot be edited: {fault}", f"Add {link} to its `related`")
