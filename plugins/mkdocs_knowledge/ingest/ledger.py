"""`.imports.json`: what each source gave last. It is committed, so a clone goes on from it.

The notes themselves say which item they are and whether they were edited. The ledger adds what no
note can: the versions that spare a fetch, and the memory of notes that a person has deleted. It is
written after the notes, so it never knows of one that was not stored.
"""

from pathlib import Path

import msgspec

from mkdocs_knowledge.contexts import UNTRACKED, Context
from mkdocs_knowledge.ingest.desk import Desk
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.storage.formats import decode_state

FILE = ".imports.json"
Fields = dict[str, str | list[str]]

_FORMAT = 1
_IGNORED_FILE = f"{UNTRACKED}/{FILE}"


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    source: str
    key: str
    content_hash: str
    version: str = ""
    names: tuple[str, ...] = ()
    fields: Fields = {}
    """The properties as we wrote them, to tell a person's changes from the source's."""
    withdrawn: bool = False
    """Whether its note was made private for a restriction upstream that still holds."""


class _File(msgspec.Struct):
    version: int
    items: dict[str, Record] = {}


class Ledger:
    """The records of notes that git ignores lie in a second file, which it ignores too."""

    def __init__(self, home: Context) -> None:
        self._saved = {name: _read(home.file(name)) for name in (FILE, _IGNORED_FILE)}
        self.records = self._saved[FILE] | self._saved[_IGNORED_FILE]

    def save(self, desk: Desk) -> None:
        parts: dict[str, dict[str, Record]] = {_IGNORED_FILE: {}, FILE: {}}
        for note_id, record in self.records.items():
            path = desk.catalogue.notes.get(note_id)
            is_ignored = desk.ignored.path(path) if path else note_id in self._saved[_IGNORED_FILE]
            parts[_IGNORED_FILE if is_ignored else FILE][note_id] = record
        for name, records in parts.items():
            if records != self._saved[name]:
                with desk.attempt(name):
                    if name == _IGNORED_FILE:
                        desk.ignore(UNTRACKED)
                    desk.put(desk.home.place(name), _encoded(records))
                    self._saved[name] = records


def _read(file: Path) -> dict[str, Record]:
    try:
        return decode_state(file, file.read_bytes(), _File, _FORMAT).items
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise UsageError(
            f"{file} is damaged ({error}). Restore it, or delete it: then every item is read "
            "again, and the notes that you have deleted come back."
        ) from None


def _encoded(records: dict[str, Record]) -> bytes:
    """One line for each item, so that git can merge the runs of two machines."""
    encode = msgspec.json.encode
    lines = (encode(name) + b": " + encode(records[name]) for name in sorted(records))
    return b'{"version": %d, "items": {\n%s\n}}\n' % (_FORMAT, b",\n".join(lines))
