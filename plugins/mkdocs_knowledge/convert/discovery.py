"""Finds the files that a path, a folder or a pattern stands for."""

import os
from collections.abc import Iterator
from math import inf
from pathlib import Path

from pathspec import GitIgnoreSpec

from mkdocs_knowledge.convert.items import Failure

SLACK_INDEX = "channels.json"
_WILDCARDS = frozenset("*?[")
_HIDDEN = (".", "~$", "__MACOSX")


def is_slack_folder(path: Path) -> bool:
    """Whether this is an unpacked Slack export, which counts as one file."""
    return os.path.isfile(path / SLACK_INDEX)


def find(pattern: str, start: Path) -> Iterator[Path | Failure]:
    """Yield the files that a path or a glob matches, relative to `start`.

    `start` holds the imported notes, so a search from above never enters it.
    """
    path = Path(os.path.normpath(start / os.path.expanduser(pattern)))
    if os.path.exists(path):
        yield from walk(path, avoid=start)
        return
    folder = next(folder for folder in path.parents if os.path.exists(folder))
    rest = path.relative_to(folder)
    if not _WILDCARDS.intersection(rest.parts[0]):
        yield Failure(pattern, "there is no such file or folder", "Correct the path")
        return
    # The standard library's `**` follows links, out of the folder and round in circles.
    wanted = GitIgnoreSpec.from_lines([f"/{rest.as_posix()}"])
    for each in walk(folder, start, inf if "**" in rest.parts else len(rest.parts)):
        if isinstance(each, Failure) or wanted.match_file(each.relative_to(folder)):
            yield each


def walk(path: Path, avoid: Path | None = None, depth: float = inf) -> Iterator[Path | Failure]:
    """Yield a folder's files, without hidden ones and without links that lead out of it."""
    if not os.path.isdir(path) or is_slack_folder(path):
        yield path
    elif path == avoid and depth > 1:
        yield Failure(str(path), "it holds the imported notes themselves", "Name another folder")
    else:
        yield from _below(path, path.resolve(), avoid, depth)


def _below(folder: Path, root: Path, avoid: Path | None, depth: float) -> Iterator[Path | Failure]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield Failure(str(folder), f"it cannot be read ({error.strerror})", "Check its permissions")
        return
    for entry in entries:
        path = folder / entry.name
        if entry.name.startswith(_HIDDEN) or path == avoid:
            continue
        if not entry.is_dir(follow_symlinks=False):
            if os.path.isfile(path) and not (entry.is_symlink() and _leaves(path, root)):
                yield path
        elif is_slack_folder(path):
            yield path
        elif depth > 1:
            yield from _below(path, root, avoid, depth - 1)


def _leaves(link: Path, root: Path) -> bool:
    return not link.resolve().is_relative_to(root)
