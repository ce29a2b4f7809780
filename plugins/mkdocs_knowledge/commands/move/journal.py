"""Carries out a move so that it can be killed at any moment, and be put right afterwards.

The journal is written first, and each later step is atomic. The rename decides: before it, the
early writes are undone, and after it, the late ones are completed.
"""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from mkdocs_knowledge.commands.move.paths import Move
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.storage import atomic

JOURNAL = ".knowledge-move.json"
"""In the vault, since a cache may be deleted at any time. No build reads a hidden file."""
SETTINGS = VaultPath("")
"""Stands for `mkdocs.yml` among the paths of the writes."""

_FORMAT = 1


@dataclass(frozen=True)
class FileWrite:
    """A change of one file's content. An `early` one is made before the rename."""

    path: VaultPath
    """As it is before the move."""
    before: bytes
    after: bytes
    early: bool = False


@dataclass(frozen=True)
class MoveJournal:
    """All that is needed to complete or undo a move."""

    typed: tuple[str, str]
    """OLD and NEW, by which the same command is known when it is run again."""
    move: Move
    writes: tuple[FileWrite, ...]
    format: int = _FORMAT


def pending(project: Project) -> MoveJournal | None:
    """Return the journal of an interrupted move, if there is one."""
    file = project.docs / JOURNAL
    try:
        journal = msgspec.json.decode(file.read_bytes(), type=MoveJournal)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError:
        journal = None
    if not journal or journal.format != _FORMAT or not _stays_inside(journal):
        raise UsageError(
            f"{file} records an interrupted move, but is damaged or from another version. "
            "Delete it, and run `knowledge check` to find the links that were not rewritten."
        )
    return journal


def execute(project: Project, journal: MoveJournal) -> list[VaultPath]:
    """Make a move. Return the files that were edited meanwhile, and are left as they are."""
    root, move = project.docs, journal.move
    for write in journal.writes:
        _check_writable(_file(project, write.path), write)
    atomic.create_file(root / JOURNAL, msgspec.json.encode(journal), mode=0o600)
    try:
        for write in (write for write in journal.writes if write.early):
            if not _swap(_file(project, write.path), write.before, write.after):
                raise UsageError(f"{write.path} has just been changed. Run the command again.")
        atomic.rename(root / move.old, root / move.new)
    except (OSError, UsageError):
        recover(project, journal, renamed=has_renamed(project, move, or_else=False))
        raise
    return recover(project, journal, renamed=True)


def has_renamed(project: Project, move: Move, *, or_else: bool | None = None) -> bool:
    """Whether the rename is done. If the disk does not tell, return `or_else`, or raise."""
    has_old, has_new = (atomic.is_listed(project.docs / path) for path in (move.old, move.new))
    if has_old != has_new:
        return has_new
    if or_else is None:
        raise UsageError(
            f"The move of {move.old} to {move.new} was interrupted, and now "
            f"{'both' if has_old else 'neither'} of them can be found. Keep one, and try again."
        )
    return or_else


def recover(project: Project, journal: MoveJournal, *, renamed: bool) -> list[VaultPath]:
    """Complete or undo a move. Return the files that someone has edited since it began."""
    move, changed = journal.move, []
    for write in journal.writes:
        path = move.of(write.path) if renamed else write.path
        old, new = (write.before, write.after) if renamed else (write.after, write.before)
        if not _swap(_file(project, path), old, new) and write.early != renamed:
            changed.append(path or VaultPath(_file(project, path).name))
    paths = (move.of(write.path) if renamed else write.path for write in journal.writes)
    for folder in {project.docs, *(_file(project, path).parent for path in paths)}:
        atomic.remove_unfinished(folder)
    if not renamed:
        atomic.remove_empty_folders(project.docs, move.new)
    (project.docs / JOURNAL).unlink()
    return changed


def _swap(file: Path, old: bytes, new: bytes) -> bool:
    with suppress(FileNotFoundError):
        if (content := file.read_bytes()) == old:
            atomic.replace_file(file, new)
        return content in (old, new)
    return False


def _check_writable(file: Path, write: FileWrite) -> None:
    if file.read_bytes() != write.before:
        raise UsageError(f"{file} has just been changed. Run the command again.")
    if not os.access(folder := file.resolve().parent, os.W_OK):
        raise UsageError(f"{file} has to change, but {folder} cannot be written to.")


def _file(project: Project, path: VaultPath) -> Path:
    return project.settings if path == SETTINGS and project.settings else project.docs / path


def _stays_inside(journal: MoveJournal) -> bool:
    paths = (journal.move.old, journal.move.new, *(write.path for write in journal.writes))
    return not any(Path(path).anchor or ".." in Path(path).parts for path in paths)
