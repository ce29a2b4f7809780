"""Finds the lessons that are closest to a problem, through the vault's search."""

from collections import defaultdict
from collections.abc import Sequence

from mkdocs_knowledge.memory.extensions import is_lessons_file
from mkdocs_knowledge.memory.lessons.library import Library
from mkdocs_knowledge.memory.lessons.parser import Lesson
from mkdocs_knowledge.search.service.finder import Finder
from mkdocs_knowledge.search.service.modes import Mode
from mkdocs_knowledge.search.service.results import Result


def closest(
    library: Library, finder: Finder, query: str, *, category: str, mode: Mode | None, limit: int
) -> list[Lesson]:
    """Return the lessons that best match a query, the best first."""
    if not (wanted := library.lessons(category)):
        return []
    by_path: dict[str, list[Lesson]] = defaultdict(list)
    for lesson in wanted:
        by_path[lesson.path].append(lesson)
    # A file of lessons also gives results for its other categories, and for its own text.
    others = sum(lesson.path in by_path for lesson in library.lessons()) - len(wanted)
    most = limit + others + sum(map(is_lessons_file, by_path))
    results = finder.search(query, mode=mode or finder.quick_mode(), paths=by_path, limit=most)
    found = (lesson for result in results for lesson in _meant(result, by_path[result.path]))
    return list(dict.fromkeys(found))[:limit]


def _meant(result: Result, lessons: Sequence[Lesson]) -> Sequence[Lesson]:
    """Return a search result's lessons. Only a lessons file has a result for each section."""
    titled = [lesson for lesson in lessons if lesson.title == result.heading]
    return titled if titled or is_lessons_file(result.path) else lessons
