"""Follows a vault that is being edited, and reads only the files that have changed."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.vault.discovery import VaultEntry
from mkdocs_knowledge.vault.notes import Note, Vault, Withheld
from mkdocs_knowledge.vault.reader import VaultReader

Stamp = tuple[int, int, int, int] | None

COARSEST_CLOCK = 2_000_000_000
"""In nanoseconds. A file that is younger than this can change again and keep its stamp."""


def stamps_of(root: Path, paths: Sequence[str]) -> list[Stamp]:
    prefix = f"{root}/"
    return [_stamp(prefix + path) for path in paths]


def is_after(stamp: Stamp, moment: int) -> bool:
    return stamp is None or stamp[0] > moment or stamp[1] > moment


def _stamp(file: str) -> Stamp:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


class _Known(NamedTuple):
    file: VaultEntry
    stamp: Stamp
    result: Note | Withheld | VaultPath


class Tracker:
    reader: VaultReader
    vault: Vault

    def __init__(self, root: Path, *, owner: bool, language: str = "en") -> None:
        self._root, self._owner, self._language = root, owner, language
        self._rules: object = None
        self._known: dict[VaultPath, _Known] = {}
        self._opt_in: Problem | None = None
        self._trusted_before = 0

    def refresh(self, scope: Scope) -> bool:
        """Whether anything has changed. A note that has not stays the same object."""
        recent = time.time_ns() - COARSEST_CLOCK
        reader = VaultReader(self._root, scope, owner=self._owner, language=self._language)
        files = [*reader.files, *reader.neighbours]
        stamps = dict(zip(files, stamps_of(self._root, [f.path for f in files]), strict=True))
        changed = reader.rules != self._rules
        before = {} if changed else self._known
        doubtful = [f for f in files if self._may_differ(before.get(f.path), f, stamps[f], reader)]
        # The last verdict stands unless its note, or one that has just changed, says otherwise.
        if before and not self._opt_in:
            reader.opt_in = next(filter(None, map(reader.opt_in_by, doubtful)), None)
        if bool(reader.opt_in) != bool(self._opt_in):
            changed, before, doubtful = True, {}, files
        known = {file.path: before[file.path] for file in files if file.path in before}
        changed |= len(known) != len(before)
        for file, result in zip(doubtful, reader.read_many(doubtful), strict=True):
            old, new = known.get(file.path), _Known(file, stamps[file], result)
            # What an attachment holds is not in its result, and a snippet may include it.
            is_same = (
                old and old.result == result and (result != file.path or old.stamp == new.stamp)
            )
            known[file.path] = new._replace(result=old.result) if old and is_same else new
            changed |= not is_same
        self._known, self._rules, self._trusted_before = known, reader.rules, recent
        self._opt_in = reader.opt_in
        if changed:
            self.reader = reader
            self.vault = reader.collect([known[file.path].result for file in files])
        return changed

    def _may_differ(
        self, known: _Known | None, file: VaultEntry, stamp: Stamp, reader: VaultReader
    ) -> bool:
        if not known or known[:2] != (file, stamp) or is_after(stamp, self._trusted_before):
            return True
        return reader.copies.may_be_copy(file.path)  # Its original may have changed, or gone.
