"""The lessons and patterns of a source. Each call reads it anew, and parses only what changed."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Generic, TypeVar

from mkdocs_knowledge.markup.headings import words
from mkdocs_knowledge.markup.links import read_wiki_link
from mkdocs_knowledge.memory.lessons.lesson import Entry, Lesson, Parsed, parse_lessons, target_of
from mkdocs_knowledge.memory.lessons.pattern import Pattern, parse_pattern
from mkdocs_knowledge.memory.lessons.sources import Source, may_be_pattern, may_hold_lessons
from mkdocs_knowledge.paths import VaultPath, fold, folder_of, join, natural, stem
from mkdocs_knowledge.problems import Problem, UsageError
from mkdocs_knowledge.text.dates import read_date

_Named = TypeVar("_Named", bound=Lesson | Pattern)

_RANDOM_END = re.compile(r"[0-9a-f]{6}")
_UNDATED = datetime.min.replace(tzinfo=UTC)


class Library:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._lessons = _Shelf(may_hold_lessons, parse_lessons)
        self._patterns = _Shelf(may_be_pattern, parse_pattern)

    def lessons(self, category: str | None = None, limit: int | None = None) -> list[Lesson]:
        """Newest first. Of one day's sections, the lowest is the newest. Undated ones come last."""
        lessons = _in_category(self._lessons.read(self.source), category)
        return sorted(lessons, key=_age, reverse=True)[:limit]

    def lesson(self, name: str) -> Lesson | None:
        return only(named(name, self._lessons.read(self.source)), name)

    def patterns(self, category: str | None = None) -> list[Pattern]:
        patterns = _in_category(self._patterns.read(self.source), category)
        return sorted(patterns, key=lambda p: (natural(p.category), natural(p.name), p.id))

    def pattern(self, name: str) -> Pattern | None:
        return only(named(name, self._patterns.read(self.source)), name)

    @property
    def problems(self) -> list[Problem]:
        """Those of the notes that have been read."""
        return [*self._lessons.problems, *self._patterns.problems]


def named(name: str, entries: Sequence[_Named]) -> list[_Named]:
    """Those with this id, else with an id that ends so, else with this title."""
    name = name.strip()
    if exact := [entry for entry in entries if entry.id == name]:
        return exact
    if name.startswith("[[") and name.endswith("]]"):
        name = target_of(read_wiki_link(name))
    path, fragment = _parts(name.replace("\\", "/"))
    if path == "/" and not fragment:
        return []
    ids = [(entry, *_parts(entry.id)) for entry in entries]
    placed = [(entry, own) for entry, own, anchor in ids if _fits(fragment, anchor, entry)]
    endings = (path, f"-{name}") if _RANDOM_END.fullmatch(name) else path.removesuffix("/")
    return (
        [entry for entry, own in placed if own == path]
        or [entry for entry, own in placed if own.endswith(endings)]
        or [entry for entry in entries if fold(entry.title) == fold(name)]
    )


def only(entries: Sequence[_Named], name: str) -> _Named | None:
    if len(entries) > 1:
        ids = ", ".join(entry.id for entry in entries[:5]) + (", …" if entries[5:] else "")
        raise UsageError(f"`{name}` fits several: {ids}. Name one of them.")
    return next(iter(entries), None)


def same_name(first: str, second: str) -> bool:
    """Whether two categories are one, be it spelt as a heading or as a folder."""
    return fold(first).replace("-", " ").split() == fold(second).replace("-", " ").split()


class _Shelf(Generic[Entry]):
    def __init__(
        self, may_hold: Callable[[str], bool], parse: Callable[[VaultPath, str], Parsed[Entry]]
    ) -> None:
        self._may_hold, self._parse = may_hold, parse
        self._notes: dict[tuple[VaultPath, str], Parsed[Entry]] = {}

    def read(self, source: Source) -> list[Entry]:
        paths = sorted(filter(self._may_hold, source.paths()))
        texts = ((path, text) for path in paths if (text := source.text(path)))
        self._notes = notes = {note: self._notes.get(note) or self._parse(*note) for note in texts}
        return [entry for parsed in notes.values() for entry in parsed.entries]

    @property
    def problems(self) -> list[Problem]:
        return [problem for parsed in self._notes.values() for problem in parsed.problems]


def _in_category(entries: Iterable[_Named], category: str | None) -> list[_Named]:
    return [entry for entry in entries if not category or same_name(entry.category, category)]


def _age(lesson: Lesson) -> tuple[datetime, str, int]:
    return read_date(lesson.date).moment if lesson.date else _UNDATED, lesson.path, lesson.line


@lru_cache(maxsize=20_000)
def _parts(name: str) -> tuple[str, str]:
    path, _, fragment = name.partition("#")
    steps = join(folder_of(path), stem(path)).split("/")
    return fold("/" + "/".join(step for step in steps if step.strip("."))), fragment


def _fits(fragment: str, anchor: str, entry: Lesson | Pattern) -> bool:
    return fragment == anchor or bool(anchor and words(fragment) == words(entry.title))
