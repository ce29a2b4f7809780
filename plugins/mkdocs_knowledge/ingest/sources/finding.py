"""Finds the files that a path, a folder or a pattern stands for."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path

from mkdocs_knowledge.ingest.items import Failure

SLACK_INDEX = "channels.json"
_WILDCARDS = frozenset("*?[")
_HIDDEN = (".", "~$", "__MACOSX")


def is_slack_folder(path: Path) -> bool:
    """An export that was unpacked, as some browsers do at once. It counts as one file."""
    return (path / SLACK_INDEX).is_file()


def find(pattern: str, start: Path) -> Iterator[Path | Failure]:
    """`start` holds the imported notes, so a search from above never enters it."""
    path = Path(os.path.normpath(start / os.path.expanduser(pattern)))
    if path.exists():
        yield from walk(path, avoid=start)
        return
    if not _WILDCARDS.intersection(pattern):
        yield Failure(pattern, "there is no such file or folder", "Correct the path")
        return
    fixed = next(folder for folder in path.parents if folder.exists())
    if _is_missing_folder(path, fixed):
        yield Failure(pattern, "there is no such folder", "Correct the path")
    for name in sorted(glob.glob(str(path.relative_to(fixed)), root_dir=fixed, recursive=True)):
        match = fixed / name
        is_ours = start.is_relative_to(fixed) and match.is_relative_to(start)
        if not _is_hidden(match) and not (is_ours and (match.parent != start or match.is_dir())):
            yield from walk(match, avoid=start)


def walk(path: Path, avoid: Path | None = None) -> Iterator[Path | Failure]:
    """A folder's files, without hidden ones and without links that lead out of it."""
    if not path.is_dir() or is_slack_folder(path):
        yield path
    elif path == avoid:
        yield Failure(str(path), "it holds the imported notes themselves", "Name another folder")
    else:
        yield from _below(path, path.resolve(), avoid)


def _below(folder: Path, root: Path, avoid: Path | None) -> Iterator[Path | Failure]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield Failure(str(folder), f"it cannot be read ({error.strerror})", "Check its permissions")
        return
    for entry in entries:
        path = folder / entry.name
        if _is_hidden(path) or path == avoid:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from [path] if is_slack_folder(path) else _below(path, root, avoid)
        elif entry.is_file() and (not entry.is_symlink() or path.resolve().is_relative_to(root)):
            yield path


def _is_missing_folder(path: Path, existing: Path) -> bool:
    return not _WILDCARDS.intersection(path.relative_to(existing).parts[0])


def _is_hidden(path: Path) -> bool:
    return path.name.startswith(_HIDDEN)
