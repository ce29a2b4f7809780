"""Withholds the canvases, bases and other such notes that no published note leads to."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from mkdocs_knowledge.extensions import needs_use
from mkdocs_knowledge.markup.document import Reference
from mkdocs_knowledge.markup.engines import ObsidianEngine
from mkdocs_knowledge.markup.spans import LinkForm, find_links
from mkdocs_knowledge.paths import VaultPath, folder_of, suffix
from mkdocs_knowledge.vault.notes import Note, PrivateNote, Vault, Withheld
from mkdocs_knowledge.wiki.documents import is_drawing, visible_text
from mkdocs_knowledge.wiki.relations import SHOWN, read_relation
from mkdocs_knowledge.wiki.resolver import FileNames

UNUSED = "no published note uses it"


def withhold_unused(vault: Vault, *, owner: bool = False) -> Vault:
    """Return the vault without its unused notes. For the `owner`, they stay as private notes."""
    if not (unused := _unused(vault)):
        return vault
    if owner:
        private = {p: PrivateNote(**vars(replace(vault.notes[p], reason=UNUSED))) for p in unused}
        return replace(vault, notes={**vault.notes, **private})
    notes = {path: note for path, note in vault.notes.items() if path not in unused}
    withheld = {path: Withheld(path, UNUSED) for path in sorted(unused)}
    return replace(vault, notes=notes, withheld={**vault.withheld, **withheld})


def _unused(vault: Vault) -> set[VaultPath]:
    public = [note for note in vault.notes.values() if not isinstance(note, PrivateNote)]
    if not (unused := {note.path for note in public if needs_use(note.path)}):
        return unused
    names = FileNames((note.path for note in public), {})
    endings = re.compile("|".join({re.escape(f".{suffix(p)}") for p in unused}), re.IGNORECASE)
    waiting = [note for note in public if note.path not in unused]
    while waiting and unused:
        note = waiting.pop()
        for reference in _references(note, endings):
            if (path := names.find(reference, folder_of(note.path))) and path in unused:
                unused.remove(path)
                waiting.append(vault.notes[path])
    return unused


def _references(note: Note, endings: re.Pattern[str]) -> Iterator[Reference]:
    """Yield the links that a note's page shows, if any may name a file with such an ending."""
    yield from (read_relation(r)[1] for r in note.properties.relations if r.key in SHOWN)
    if endings.search(unquote(note.body)):
        for link in find_links(visible_text(note.body, ObsidianEngine(), is_drawing(note))[0]):
            if link.reference and link.form is not LinkForm.UNUSED_DEFINITION:
                yield link.reference
