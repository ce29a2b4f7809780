"""Follows a vault that is being edited, and reads only the files that have changed."""

import time
from pathlib import Path
from typing import NamedTuple

from mkdocs_knowledge.vault.discovery import Found
from mkdocs_knowledge.vault.notes import Note, Vault, Withheld
from mkdocs_knowledge.vault.paths import VaultPath
from mkdocs_knowledge.vault.reader import Reader
from mkdocs_knowledge.vault.scope import Scope
from mkdocs_knowledge.vault.stamps import COARSEST_CLOCK, Stamp, is_after, stamps_of


class _Known(NamedTuple):
    file: Found
    stamp: Stamp
    result: Note | Withheld | VaultPath


class Tracker:
    reader: Reader
    vault: Vault

    def __init__(self, root: Path, scope: Scope, *, owner: bool, language: str = "en") -> None:
        self._root, self._scope, self._owner, self._language = root, scope, owner, language
        self._defaults: object = None
        self._known: dict[VaultPath, _Known] = {}
        self._trusted_before = 0

    def refresh(self) -> bool:
        """Whether anything has changed. A note that has not stays the same object."""
        recent = time.time_ns() - COARSEST_CLOCK
        reader = Reader(self._root, self._scope, owner=self._owner, language=self._language)
        changed = reader.defaults != self._defaults
        before = {} if changed else self._known
        stamps = dict(
            zip(reader.files, stamps_of(self._root, [f.path for f in reader.files]), strict=True)
        )
        doubtful = [
            file
            for file, stamp in stamps.items()
            if self._may_differ(before.get(file.path), file, stamp)
        ]
        known = {file.path: before[file.path] for file in stamps if file.path in before}
        changed |= len(known) != len(before)
        for file, result in zip(doubtful, reader.read_many(doubtful), strict=True):
            old, new = known.get(file.path), _Known(file, stamps[file], result)
            # What an attachment holds is not in its result, and a snippet may include it.
            is_same = (
                old and old.result == result and (result != file.path or old.stamp == new.stamp)
            )
            known[file.path] = new._replace(result=old.result) if old and is_same else new
            changed |= not is_same
        self._known, self._defaults, self._trusted_before = known, reader.defaults, recent
        if changed:
            self.reader = reader
            self.vault = reader.collect([known[file.path].result for file in reader.files])
        return changed

    def _may_differ(self, known: _Known | None, file: Found, stamp: Stamp) -> bool:
        return not known or known[:2] != (file, stamp) or is_after(stamp, self._trusted_before)
