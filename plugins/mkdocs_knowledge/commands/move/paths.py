"""Reads and validates the two paths of a move."""

import os
import posixpath
from dataclasses import dataclass
from pathlib import Path

from mkdocs_knowledge.paths import (
    ROOT,
    VaultPath,
    fold,
    folders_above,
    is_markdown,
    join,
    name_of,
    suffix,
)
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.discovery import DEFAULTS_FILES, OUTPUT_MARKER, is_hidden

_LONGEST_NAME = 255  # In bytes, on nearly every file system.


@dataclass(frozen=True)
class Move:
    """The old and the new path of a file or a folder."""

    old: VaultPath
    new: VaultPath

    def covers(self, path: str) -> bool:
        return path == self.old or path.startswith(f"{self.old}/")

    def of(self, path: str) -> VaultPath:
        """Return where a path is after the move."""
        return VaultPath(self.new + path[len(self.old) :] if self.covers(path) else path)


def read_move(root: Path, within: VaultPath, old: str, new: str) -> Move:
    """Return the move that two typed paths mean.

    They are relative to the current folder if that finds `old` in the vault, and else to the vault.
    """
    here, home = Path.cwd().resolve(), root / within
    found = ((base, path) for base in (here, home) if (path := _existing(root, base, old)))
    base, source = next(found, (home, ROOT))
    if not source:
        raise UsageError(f"There is no note, file or folder `{old}` in {home}.")
    target = _in_vault(root, base, new)
    if target is None and _is_plain(new):
        target = _in_vault(root, home, new)
    if target is None:
        raise UsageError(f"`{new}` lies outside the vault, {root}.")
    move = Move(source, _destination(root, source, target, into=new.endswith(("/", os.sep))))
    _check_names(root, move)
    _check_places(root, move)
    return move


def _is_plain(typed: str) -> bool:
    return not os.path.isabs(typed) and not typed.startswith(".")


def _in_vault(root: Path, base: Path, typed: str) -> VaultPath | None:
    file = Path(os.path.abspath(base / typed))
    # The vault itself may be reached through a symbolic link.
    for folder in reversed((file, *file.parents)):
        if folder.resolve() == root:
            return VaultPath("/".join(file.relative_to(folder).parts))
    return None


def _existing(root: Path, base: Path, typed: str) -> VaultPath | None:
    path = _in_vault(root, base, typed)
    spelt = (as_spelt(root, name) for name in (path, f"{path}.md")) if path else ()
    return next((name for name in spelt if os.path.lexists(root / name)), None)


def as_spelt(root: Path, path: str) -> VaultPath:
    """Return a path with the case and Unicode form that its existing parts have on disk."""
    spelt = ROOT
    for name in filter(None, path.split("/")):
        entries = sorted(os.listdir(root / spelt)) if os.path.isdir(root / spelt) else []
        alike = (entry for entry in entries if fold(entry) == fold(name))
        spelt = join(spelt, name if name in entries else next(alike, name))
    return spelt


def _destination(root: Path, old: VaultPath, new: VaultPath, *, into: bool) -> VaultPath:
    is_respelling = fold(new) == fold(old) and as_spelt(root, new) == old
    if not is_respelling and (into or os.path.isdir(root / as_spelt(root, new))):
        return join(as_spelt(root, new), name_of(old))
    has_suffix = is_markdown(new) if is_markdown(old) else bool(suffix(new))
    if (root / old).is_file() and suffix(old) and not has_suffix:
        new = VaultPath(new + posixpath.splitext(old)[1])
    folder, _, name = new.rpartition("/")
    return join(as_spelt(root, folder), name)


def _check_names(root: Path, move: Move) -> None:
    if move.covers(move.new):
        fault = "is there already" if move.old == move.new else "cannot be moved into itself"
        raise UsageError(f"{move.old} {fault}.")
    if (root / move.old).is_file() and is_markdown(move.old) != is_markdown(move.new):
        raise UsageError(f"{move.old} is an attachment, and cannot become a note.")
    for name in (*move.old.split("/"), *move.new.split("/")):
        if is_hidden(name) or name.lower() in DEFAULTS_FILES:
            raise UsageError(f"`{name}` is hidden, so no link leads to it. Choose another name.")
    for name in set(move.new.split("/")) - set(move.old.split("/")):
        is_odd = "\\" in name or name != name.strip() or any(c < " " for c in name)
        if is_odd or len(name.encode(errors="replace")) > _LONGEST_NAME or not _is_text(name):
            raise UsageError(f"{name!a} is no name for a file that links can reach.")


def _is_text(name: str) -> bool:
    return name.encode(errors="replace").decode() == name


def _check_places(root: Path, move: Move) -> None:
    taken = as_spelt(root, move.new)
    if taken != move.old and os.path.lexists(root / taken):
        raise UsageError(f"{taken} exists already. Move that away, or choose another name.")
    for folder in filter(None, (*folders_above(move.old), *folders_above(move.new))):
        if (root / folder).is_file():
            raise UsageError(f"{folder} is a file, so nothing can be moved into it.")
        if (root / folder).is_symlink() or (root / folder / OUTPUT_MARKER).exists():
            raise UsageError(f"{folder} is a symbolic link or a built site, not a folder of notes.")
    old = root / move.old
    if link := next((file for file in (old, *old.rglob("*")) if file.is_symlink()), None):
        raise UsageError(f"{link} is a symbolic link, which a move could break. Move it by hand.")
