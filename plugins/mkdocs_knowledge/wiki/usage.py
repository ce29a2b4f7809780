"""Settles the notes that depend on the rest of the vault, such as canvases and drawings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from urllib.parse import unquote

from mkdocs_knowledge.extensions import SourceFile, needs_use, reader_of, readers
from mkdocs_knowledge.markup.document import Reference, Role
from mkdocs_knowledge.markup.engines import ObsidianEngine
from mkdocs_knowledge.markup.spans import LinkForm, find_links
from mkdocs_knowledge.paths import VaultPath, folder_of, suffix
from mkdocs_knowledge.project.options import Flavor
from mkdocs_knowledge.vault.notes import Note, PrivateNote, Vault, Withheld
from mkdocs_knowledge.wiki.documents import is_drawing, visible_text
from mkdocs_knowledge.wiki.relations import SHOWN, read_relation
from mkdocs_knowledge.wiki.resolver import FileNames

UNUSED = "no published note uses it"


def settle(vault: Vault, prefix: VaultPath, *, owner: bool = False) -> Vault:
    """Return the vault with its readers' last word, and without the notes that nothing uses.

    `prefix` is its place in Obsidian's vault. For the `owner`, unused notes stay as private ones.
    """
    vault = replace(vault, notes={**vault.notes, **dict(revised(vault, prefix))})
    if not (unused := _unused(vault)):
        return vault
    if owner:
        private = {p: PrivateNote(**vars(replace(vault.notes[p], reason=UNUSED))) for p in unused}
        return replace(vault, notes={**vault.notes, **private})
    notes = {path: note for path, note in vault.notes.items() if path not in unused}
    withheld = {path: Withheld(path, UNUSED) for path in sorted(unused)}
    return replace(vault, notes=notes, withheld={**vault.withheld, **withheld})


def revised(vault: Vault, prefix: VaultPath) -> Iterator[tuple[VaultPath, Note]]:
    """Yield the notes that their readers read again, now that they can find files."""
    names = cache(lambda: FileNames([*vault.notes, *vault.attachments], {}, vault.guarded))

    def find(folder: VaultPath, name: str) -> VaultPath | None:
        if prefix and name.lstrip("/").startswith(f"{prefix}/"):
            name = name.lstrip("/").removeprefix(prefix)
        elif prefix and name.startswith("/"):
            return None
        return names().find(Reference(Role.LINK, name), folder)

    for reader in (reader for reader in readers() if reader.finds_files):
        for path, note in vault.notes.items():
            is_own = reader_of(path) is reader if note.source else reader.adopts(note)
            if is_own and not note.is_revised:
                file = note.source or SourceFile(path, note.body, "")
                new = reader.read(replace(file, find=partial(find, folder_of(path))))
                problems = tuple(dict.fromkeys((*note.problems, *new.problems)))
                properties = replace(note.properties, flavor=Flavor.OBSIDIAN)
                note = replace(note, body=new.markdown, problems=problems, properties=properties)
                yield path, replace(note, source=None, is_revised=True)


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
