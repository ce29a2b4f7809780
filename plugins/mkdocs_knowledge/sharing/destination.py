"""Brings a folder up to date with a bundle, and leaves what else it holds alone.

Whenever this is interrupted, the index lists every exported file in the folder, so that the next
run can finish the job.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from mkdocs_knowledge.sharing.bundle import Bundle
from mkdocs_knowledge.sharing.index import GENERATOR, INDEX, exported_paths
from mkdocs_knowledge.vault.checksums import checksum
from mkdocs_knowledge.vault.paths import VaultPath, folders_above
from mkdocs_knowledge.vault.problems import UsageError
from mkdocs_knowledge.vault.writing import put_copy, remove_empty_folders, remove_unfinished


@dataclass(frozen=True)
class Export:
    notes: int
    attachments: int
    written: int
    removed: int
    blocked: tuple[VaultPath, ...]
    """Left out, because something that no export wrote is in their way."""


@dataclass(frozen=True)
class Written:
    written: int
    removed: int
    blocked: tuple[VaultPath, ...]


class Destination:
    def __init__(self, folder: Path, vault: Path, generator: str = GENERATOR) -> None:
        """A folder belongs to the one `generator` that its index names."""
        self._folder = folder.resolve()
        _check_place(self._folder, vault.resolve())
        owned = exported_paths(self._folder, generator)
        if owned is None and any(self._folder.glob("[!.]*")):
            raise UsageError(
                f"{folder} holds files, and was not made by an export. Empty it, or choose another."
            )
        self._owned = {path for path in owned or () if not self._is_behind_a_link(path)}

    def update(self, bundle: Bundle) -> Export:
        done = self.put(bundle.files(), bundle.index)
        return Export(
            notes=len(bundle.notes.keys() - done.blocked),
            attachments=len(bundle.attachments.keys() - done.blocked),
            written=done.written,
            removed=done.removed,
            blocked=done.blocked,
        )

    def put(
        self, files: Mapping[VaultPath, bytes | Path], index: Callable[[set[VaultPath]], bytes]
    ) -> Written:
        self._folder.mkdir(parents=True, exist_ok=True)
        # First, so that no later failure can keep a note that has turned private.
        removed = self._remove(self._owned - files.keys())
        paths = {path for path in files if self._is_free(path)}
        self._write(INDEX, index(paths))
        written = sum(self._write(path, files[path]) for path in sorted(paths))
        return Written(written, removed, tuple(sorted(files.keys() - paths)))

    def _remove(self, paths: Iterable[VaultPath]) -> int:
        remove_unfinished(self._folder)
        removed = 0
        for path in paths:
            if (file := self._folder / path).is_file():
                file.unlink()
                removed += 1
            remove_empty_folders(self._folder, path)  # A folder's name can be private too.
        return removed

    def _is_free(self, path: VaultPath) -> bool:
        file = self._folder / path
        above = (self._folder / folder for folder in folders_above(path))
        if self._is_behind_a_link(path) or any(folder.is_file() for folder in above):
            return False
        return not file.exists() or (path in self._owned and file.is_file())

    def _is_behind_a_link(self, path: VaultPath) -> bool:
        return any((self._folder / part).is_symlink() for part in (path, *folders_above(path)))

    def _write(self, path: VaultPath, content: bytes | Path) -> bool:
        """A file that is right already is not touched, which spares sync tools the work."""
        file = self._folder / path
        if file.is_file() and checksum(file) == checksum(content):
            return False
        put_copy(file, content, scratch=self._folder)
        return True


def _check_place(folder: Path, vault: Path) -> None:
    if vault.is_relative_to(folder):
        raise UsageError(f"{folder} holds the vault. Choose another folder.")
    if folder.is_relative_to(vault):
        raise UsageError(f"{folder} is inside the vault. Choose another folder.")
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Choose a folder.")
