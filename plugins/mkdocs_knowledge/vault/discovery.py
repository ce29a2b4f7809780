"""Finds a vault's files."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mkdocs_knowledge.vault import limits
from mkdocs_knowledge.vault.paths import ROOT, VaultPath, join
from mkdocs_knowledge.vault.scope import Scope

DEFAULTS_FILES = (".meta.yml", ".meta.yaml")
OUTPUT_MARKER = ".knowledge-site"
"""The file by which a folder is known as a build's output."""
_USUAL_BYTES = 65_536


class Found(NamedTuple):
    path: VaultPath
    original: VaultPath | None = None
    """Where in the vault a symbolic link leads. That place's privacy holds here too."""
    refusal: tuple[str, str] | None = None
    """The cause and the remedy, if it must not or cannot be read."""


def discover(root: Path, scope: Scope, folder: VaultPath = ROOT) -> list[Found]:
    """Every file but the hidden ones, sorted by path."""
    return sorted(_walk(root.resolve(), folder, scope), key=lambda found: found.path)


def read_limited(file: str) -> bytes:
    """All of a note, or enough of it to tell that it is too large."""
    with open(file, "rb") as stream:
        start = stream.read(_USUAL_BYTES)  # Asking for the limit would allocate all of it.
        return start + stream.read(limits.NOTE_BYTES) if len(start) == _USUAL_BYTES else start


def _walk(root: Path, folder: VaultPath, scope: Scope) -> Iterator[Found]:
    try:
        with os.scandir(root / folder) as listing:
            entries = list(listing)
    except OSError as error:
        yield Found(folder, refusal=(f"cannot be read ({error.strerror})", "Check its permissions"))
        return
    if folder and any(entry.name == OUTPUT_MARKER for entry in entries):
        return
    for entry in entries:
        path = join(folder, entry.name)
        if is_hidden(entry.name) and not scope.names(path):
            continue
        if not _is_unicode(entry.name):
            shown = VaultPath(path.encode(errors="replace").decode())
            yield Found(shown, refusal=("has a name that is not valid UTF-8", "Rename it"))
        elif entry.is_symlink() or _is_junction(entry):
            yield from _follow(root, path, scope)
        elif entry.is_dir():
            yield from _walk(root, path, scope)
        elif entry.is_file():
            yield Found(path)


def _follow(root: Path, path: VaultPath, scope: Scope) -> Iterator[Found]:
    target = Path(os.path.realpath(root / path))
    if not target.exists():
        yield Found(path, refusal=("is a symbolic link to nothing", "Remove it"))
    elif target.is_relative_to(root):
        # A linked folder's files are found where they really are.
        original = target.relative_to(root)
        if target.is_file() and not any(map(is_hidden, original.parts)):
            yield Found(path, original=VaultPath(original.as_posix()))
    elif not scope.names(path):
        cause = "is a symbolic link that leaves the vault"
        yield Found(path, refusal=(cause, "Name it in the `include` option to follow it"))
    elif target.is_file():
        yield Found(path)
    elif target.is_dir() and not (root / path).parent.resolve().is_relative_to(target):
        yield from _walk(root, path, scope)


def is_hidden(name: str) -> bool:
    if name.startswith("."):
        return name.lower() not in DEFAULTS_FILES
    return name in ("node_modules", "__pycache__", "__MACOSX")


def _is_unicode(name: str) -> bool:
    return name.isascii() or not any("\ud800" <= character <= "\udfff" for character in name)


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows' other kind of link."""
    return os.name == "nt" and bool(getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0))
