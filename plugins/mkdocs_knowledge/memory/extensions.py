"""The wiki extensions for lessons and entries, and the guard of the memory's state folder."""

import re
from typing import TYPE_CHECKING

from mkdocs_knowledge.extensions import NoteContent, Reader, SourceFile, Transformer
from mkdocs_knowledge.paths import fold, is_note, stem

if TYPE_CHECKING:
    from mkdocs_knowledge.extensions import CustomSlot, PageFiller
    from mkdocs_knowledge.markup.tree import NoteTree

MEMORY_STATE = ".memory"
LESSON, PATTERN = "lesson", "pattern"
"""The `type` of these notes, and a category of theirs that lists them all."""

_LESSONS_FILE = re.compile(r"lessons[-_ ]?learn(?:ed|t)", re.IGNORECASE)
_STATES_A_PROBLEM = re.compile(r"^[-+*_# ]{2,9}problem\b", re.IGNORECASE | re.MULTILINE)


def is_lessons_file(path: str) -> bool:
    """Whether this is a `lessons-learned.md`, in any spelling, which has a section per lesson."""
    return is_note(path) and bool(_LESSONS_FILE.fullmatch(stem(path)))


class _StateGuard(Reader):
    """A reader of no files, which only keeps `include` from publishing `.memory/`."""

    state_files = (MEMORY_STATE,)

    def read(self, file: SourceFile) -> NoteContent:
        return NoteContent("")


def _index_each_lesson(note: "NoteTree") -> None:
    from mkdocs_knowledge.memory.lessons.outline import read_sections  # It loads Python-Markdown.

    lessons = [section for section in read_sections(note.markdown) if section.markdown("problem")]
    # A site may make its anchors in its own way, so the titles count too.
    note.standalone_sections |= {name for each in lessons for name in (each.anchor, each.title)}


def _list_newest_first(note: "NoteTree") -> None:
    note.sorts_by_date = bool(_STATES_A_PROBLEM.search(note.markdown))


def _add_provenance(note: "NoteTree") -> None:
    if note.html.body and (first := note.html.body.first_child):
        insert = first.insert_after if first.tag == "h1" else first.insert_before
        insert(note.slot("provenance"))


def render_provenance(slot: "CustomSlot", page: "PageFiller") -> str:
    from mkdocs_knowledge.memory.entries.provenance import render  # Most vaults have no entries.

    return render(slot, page)


entry = Transformer(
    _add_provenance, applies_to=lambda note: {"entry", "trace"} <= note.properties.data.keys()
)
state_guard = _StateGuard()
lessons_file = Transformer(_index_each_lesson, applies_to=lambda note: is_lessons_file(note.path))
lesson = Transformer(
    _list_newest_first, applies_to=lambda note: fold(note.properties.type) == LESSON
)
