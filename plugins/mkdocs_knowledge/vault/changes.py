"""The change detector: it tells which files have changed, without reading most of them."""

import json
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar
from zlib import crc32

import msgspec

from mkdocs_knowledge import limits
from mkdocs_knowledge.paths import VaultPath, is_note
from mkdocs_knowledge.project.discovery import VaultEntry, read_limited
from mkdocs_knowledge.storage.cache import Cache

Stamp = tuple[int, int, int, int] | None

Signature = tuple[int, ...]
_Value = TypeVar("_Value")
_GENERATION, _YOUNG, _DEPENDENCY = "generation", "young", "file "

COARSEST_CLOCK = 2_000_000_000
"""In nanoseconds. A file that is younger than this can change again and keep its stamp."""


def stamps_of(root: Path, paths: Sequence[str]) -> list[Stamp]:
    prefix = f"{root}/"
    return [_stamp(prefix + path) for path in paths]


def _is_after(stamp: tuple[int, ...], moment: int) -> bool:
    return stamp[0] > moment or stamp[1] > moment


def _stamp(file: str) -> Stamp:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


class Manifest:
    """Gives each file a signature that changes whenever its content may have.

    That is its stamp, and a checksum if the file was young when the stamp was first seen. Such
    checksums are stored, so that a signature stays the same as the file ages. So are those of the
    dependencies: the other files that results were made from, such as snippets.
    """

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._rows: dict[str, bytes] = {}
        """They stand in for a cache that cannot be written."""

    @property
    def generation(self) -> str:
        """Changes whenever a dependency has."""
        return self._rows[_GENERATION].decode()

    def scan(self, root: Path, files: Sequence[VaultEntry]) -> dict[VaultEntry, Signature]:
        recent, stored = time.time_ns() - COARSEST_CLOCK, self._rows | self._cache.read_all()
        rows = self._current_dependencies(stored)
        young = {tuple(s): rest for s, *rest in json.loads(stored.get(_YOUNG, b"[]"))}
        signatures, checksums = {}, []
        for file, stamp in zip(files, stamps_of(root, [f.path for f in files]), strict=True):
            checksum, is_final = young.get(stamp or (), (0, True))
            if stamp and (not is_final or _is_after(stamp, recent)) and is_note(file.path):
                checksum, is_final = _checksum(root / file.path), not _is_after(stamp, recent)
            if checksum:
                checksums.append((stamp, checksum, is_final))
            oddities = crc32(repr(file).encode()) if file.original or file.refusal else 0
            signatures[file] = (*(stamp or ()), checksum, oddities)
        self._rows = rows | {_YOUNG: json.dumps(checksums).encode()}
        if changed := {key: row for key, row in self._rows.items() if stored.get(key) != row}:
            if _GENERATION in changed:
                self._cache.update(self._rows)
            else:
                self._cache.add(changed)
        return signatures

    def depend_on(self, file: str) -> None:
        """Call this before the file is read. It need not exist."""
        if (key := _DEPENDENCY + json.dumps(os.path.abspath(file))) not in self._rows:
            self._rows[key] = b"%d" % _checksum(Path(file))
            self._cache.add({key: self._rows[key]})

    def _current_dependencies(self, stored: Mapping[str, bytes]) -> dict[str, bytes]:
        rows = {key: row for key, row in stored.items() if key.startswith(_DEPENDENCY)}
        files = (Path(json.loads(key.removeprefix(_DEPENDENCY))) for key in rows)
        if _GENERATION in stored and list(map(_checksum, files)) == list(map(int, rows.values())):
            return rows | {_GENERATION: stored[_GENERATION]}
        return {_GENERATION: os.urandom(8).hex().encode()}


class PerFile(Generic[_Value]):
    """A value for each file, which is made again only when its signature or the rules change."""

    def __init__(self, cache: Cache | None = None, kind: Any = Any) -> None:
        """With a cache, the values outlast the process. msgspec must know their `kind`."""
        self._cache, self._kind, self._rules = cache, kind, ""
        self._known: dict[VaultPath, tuple[Signature, _Value]] = {}

    def values(
        self,
        rules: str,
        signatures: Mapping[VaultEntry, Signature],
        make: Callable[[Sequence[VaultEntry]], Iterable[_Value]],
    ) -> dict[VaultPath, _Value]:
        """A value that comes out equal to the last one stays the same object."""
        is_fresh = rules != self._rules
        before = self._load(rules) if is_fresh else self._known
        stale = [f for f, now in signatures.items() if before.get(f.path, (None,))[0] != now]
        known = before.copy()
        for file, value in zip(stale, make(stale), strict=True):
            old = before.get(file.path)
            known[file.path] = signatures[file], old[1] if old and old[1] == value else value
        self._rules, self._known = rules, {file.path: known[file.path] for file in signatures}
        if self._cache and is_fresh and (stale or len(known) != len(signatures)):
            self._cache.update({rules: msgspec.msgpack.encode(self._known)})
        return {path: value for path, (_, value) in self._known.items()}

    def _load(self, rules: str) -> dict[VaultPath, tuple[Signature, _Value]]:
        stored = self._cache and self._cache.read(rules)
        kind: Any = dict[str, tuple[Signature, self._kind]]  # type: ignore[name-defined]
        return msgspec.msgpack.decode(stored, type=kind) if stored else {}


class Contents:
    """Tells a changed file from one that was written again as it was, as hooks do in each build."""

    def __init__(self, known: Iterable[Path] = ()) -> None:
        self._checksums = {file: _checksum(file) for file in known}

    def differ(self, files: Iterable[Path]) -> bool:
        """A folder, a large file and one that is seen for the first time always differ."""
        before = self._checksums
        now = {file: _checksum(file) for file in files}
        self._checksums = before | now
        stamps = (_stamp(str(file)) for file in now)
        is_unread = any(not stamp or stamp[2] > limits.NOTE_BYTES for stamp in stamps)
        return is_unread or any(crc < 0 or crc != before.get(file) for file, crc in now.items())


def _checksum(file: Path) -> int:
    """Never 0, which stands for none."""
    try:
        return crc32(read_limited(str(file))) + 1
    except (OSError, ValueError):
        return -1
