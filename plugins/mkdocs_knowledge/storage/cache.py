"""Results that are costly to make, kept in the user's cache folder.

A cache may hold private text, so only its owner can read it, and it forgets what its last user
no longer needed. It is never a reason to fail: what cannot be read or written is made again.
"""

import json
import os
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from zlib import crc32

from platformdirs import user_cache_path

from mkdocs_knowledge.extensions import foreign_sources

_FORMAT = 1
_TABLE = "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, checksum INTEGER, value BLOB)"
_ROWS = "SELECT key, checksum, value FROM entries"

_PACKAGE = Path(__file__).parent.parent


def digest(*parts: str) -> str:
    data = "\0".join(parts).encode(errors="surrogatepass")
    return blake2b(data, digest_size=16).hexdigest()


class Cache:
    """Bytes by key. A key must cover all that its value depends on."""

    def __init__(self, purpose: str, *owner: str, read_only: bool = False) -> None:
        self._read_only = read_only
        folder = os.environ.get("KNOWLEDGE_CACHE_DIR") or user_cache_path("mkdocs-knowledge")
        self._file = Path(folder, f"{purpose}-{_FORMAT}-{digest(*owner)}.sqlite")

    def read_all(self) -> dict[str, bytes]:
        with self._open() as database:
            rows = database.execute(_ROWS).fetchall()
            return {key: value for key, *row in rows if (value := _intact(*row)) is not None}
        return {}

    def read(self, key: str) -> bytes | None:
        return self.read_many([key]).get(key)

    def read_many(self, keys: Sequence[str]) -> dict[str, bytes]:
        with self._open() as database:
            query = f"{_ROWS} WHERE key IN (SELECT atom FROM json_each(?))"
            rows = database.execute(query, (json.dumps(keys),))
            return {key: value for key, *row in rows if (value := _intact(*row)) is not None}
        return {}

    def keys(self) -> set[str]:
        with self._open() as database:
            return _keys(database)
        return set()

    def add(self, added: Mapping[str, bytes]) -> None:
        if self._read_only:
            return
        with self._open() as database, database:
            _insert(database, added)

    def update(self, added: Mapping[str, bytes], kept: Iterable[str] = ()) -> None:
        """Store these, and forget all others but the kept ones."""
        if self._read_only:
            return
        with self._open() as database, database:
            stale = _keys(database) - set(kept)
            database.executemany("DELETE FROM entries WHERE key = ?", [(key,) for key in stale])
            _insert(database, added)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with closing(self._connect()) as database:
            try:
                yield database
            except sqlite3.DatabaseError as error:
                self._discard(error)

    def _connect(self) -> sqlite3.Connection:
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.close(os.open(self._file, os.O_CREAT | os.O_RDWR, 0o600))
            return _prepared(self._file)
        except (OSError, sqlite3.DatabaseError) as error:
            self._discard(error)
            return _prepared(":memory:")

    def _discard(self, error: Exception) -> None:
        if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
            with suppress(OSError):
                self._file.unlink()


def _prepared(file: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(file, timeout=2)
    try:
        # The checksums notice what a crash leaves behind, so nothing waits for the disk.
        database.executescript(f"PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; {_TABLE}")
    except sqlite3.DatabaseError:
        database.close()
        raise
    return database


def _keys(database: sqlite3.Connection) -> set[str]:
    return {key for (key,) in database.execute("SELECT key FROM entries")}


def _insert(database: sqlite3.Connection, entries: Mapping[str, bytes]) -> None:
    rows = ((key, zlib.crc32(value), value) for key, value in entries.items())
    database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)


def _intact(checksum: object, value: object) -> bytes | None:
    return value if isinstance(value, bytes) and zlib.crc32(value) == checksum else None


@cache
def code_version() -> str:
    """Our source as it stands, and every installed library: each leaves its version in a name."""
    files = (f"{top}/{name}" for top, _, names in os.walk(_PACKAGE) for name in names)
    sources = [
        _checksum(file) for file in sorted(files) if file.endswith((".py", ".html", ".yaml"))
    ]
    sources += (_checksum(str(file)) for file in foreign_sources())
    names = (name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder))
    return digest(sys.version, *sorted(n for n in names if n.endswith(".dist-info")), *sources)


def _checksum(file: str) -> str:
    with open(file, "rb", buffering=0) as stream:
        return str(crc32(stream.read()))
