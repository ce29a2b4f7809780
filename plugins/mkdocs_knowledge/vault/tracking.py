"""Follows a vault that is being edited, and reads only the files that have changed."""

import time
from pathlib import Path

from mkdocs_knowledge.vault.discovery import Found
from mkdocs_knowledge.vault.notes import Note, Vault, Withheld
from mkdocs_knowledge.vault.paths import VaultPath
from mkdocs_knowledge.vault.reader import Reader
from mkdocs_knowledge.vault.scope import Scope
from mkdocs_knowledge.vault.stamps import COARSEST_CLOCK, Stamp, is_after, stamps_of


class Tracker:
    reader: Reader
    vault: Vault

    def __init__(self, root: Path, scope: Scope, *, owner: bool) -> None:
        self._root, self._scope, self._owner = root, scope, owner
        self._defaults: object = None
        self._read: dict[VaultPath, tuple[Found, Stamp, Note | Withheld | VaultPath]] = {}
        self._young: set[VaultPath] = set()

    def refresh(self) -> bool:
        """Whether anything has changed. A note that has not stays the same object."""
        reader = Reader(self._root, self._scope, owner=self._owner)
        recent = time.time_ns() - COARSEST_CLOCK
        same_defaults, self._defaults = self._defaults == reader.defaults, reader.defaults
        before, young = self._read if same_defaults else {}, self._young
        stamps = stamps_of(self._root, [file.path for file in reader.files])
        self._read, changed = {}, not same_defaults or len(before) != len(stamps)
        for file, stamp in zip(reader.files, stamps, strict=True):
            known = before.get(file.path)
            if not known or known[1] != stamp or known[0] != file or file.path in young:
                result = reader.read(file)
                # What an attachment holds is not in its result, and a snippet may include it.
                if not known or known[2] != result or (result == file.path and known[1] != stamp):
                    known, changed = (file, stamp, result), True
                else:
                    known = (file, stamp, known[2])
            self._read[file.path] = known
        self._young = {
            path for path, (_, stamp, _) in self._read.items() if is_after(stamp, recent)
        }
        if changed:
            self.reader = reader
            self.vault = reader.collect([result for *_, result in self._read.values()])
        return changed
