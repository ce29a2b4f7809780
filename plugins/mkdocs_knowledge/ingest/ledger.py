"""`.imports.json`: what each source gave last. It is committed, so a clone goes on from it.

The notes themselves say which item they are and whether they were edited. The ledger adds what no
note can: the versions that spare a fetch, and the memory of notes that a person has deleted. It is
written after the notes, so it never knows of one that was not stored.
"""

import msgspec

from mkdocs_knowledge.ingest.homes import Home
from mkdocs_knowledge.vault.formats import decode_state
from mkdocs_knowledge.vault.problems import UsageError

FILE = ".imports.json"
Fields = dict[str, str | list[str]]

_FORMAT = 1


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


def read_ledger(home: Home) -> dict[str, Record]:
    file = home.file(FILE)
    try:
        return decode_state(file, file.read_bytes(), _File, _FORMAT).items
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise UsageError(
            f"{file} is damaged ({error}). Restore it, or delete it: then every item is read "
            "again, and the notes that you have deleted come back."
        ) from None


def write_ledger(records: dict[str, Record]) -> bytes:
    """One line for each item, so that git can merge the runs of two machines."""
    encode = msgspec.json.encode
    lines = (encode(name) + b": " + encode(records[name]) for name in sorted(records))
    return b'{"version": %d, "items": {\n%s\n}}\n' % (_FORMAT, b",\n".join(lines))
