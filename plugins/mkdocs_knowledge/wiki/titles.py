"""Decides whether a note's first heading is its title, or the name of its file is."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from mkdocs_knowledge.markup.document import Document
from mkdocs_knowledge.markup.headings import words
from mkdocs_knowledge.paths import folder_of, is_index, stem
from mkdocs_knowledge.vault.notes import Note, per_note

TEMPLATE_CODE = re.compile(r"\{\{[^{}]*+\}\}|<%[^%]*+%>|^\$?= ?(?:this|dv)\.")

_Group = tuple[str, type[Note], bool]


class Titles:
    """Compares the titles in one state of a vault."""

    def __init__(self, notes: Iterable[Note], heading_of: Callable[[Note], str]) -> None:
        self._notes, self._heading_of = notes, heading_of
        self._counts: dict[_Group, Counter[str]] = {}

    def is_vague(self, note: Note, document: Document) -> bool:
        """Whether a document has a title that would not tell its note apart."""
        title = document.title
        if not title or note.properties.title or words(title) == _name_in_words(note):
            return False
        if TEMPLATE_CODE.search(title):
            return True
        is_shared = document.has_several_titles or self._counts_in(_group(note))[title.lower()] > 1
        return is_shared and not is_index(note.path)  # The name of an index says even less.

    def _counts_in(self, group: _Group) -> Counter[str]:
        if group not in self._counts:
            self._counts[group] = Counter(
                (note.properties.title or self._heading_of(note) or stem(note.path)).lower()
                for note in self._groups[group]
            )
        return self._counts[group]

    @cached_property
    def _groups(self) -> dict[_Group, list[Note]]:
        groups = defaultdict(list)
        for note in self._notes:
            groups[_group(note)].append(note)
        return groups


@per_note
def _name_in_words(note: Note) -> str:
    return words(stem(note.path))


@per_note
def _group(note: Note) -> _Group:
    """No private or unlisted note may change the title of a listed one."""
    return folder_of(note.path), type(note), note.properties.unlisted
