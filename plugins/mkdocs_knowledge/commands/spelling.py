"""The names by which a link could reach a file after a move, the most like its old one first."""

import posixpath
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mkdocs_knowledge.markup.document import Reference
from mkdocs_knowledge.paths import fold, folder_of, is_index, is_note, join, stem
from mkdocs_knowledge.wiki.names import is_relative

_Style = Callable[[str, str], str]
"""Spells a path for a link that stands in a folder."""


class Change(NamedTuple):
    old: str
    new: str


def spellings(reference: Reference, folder: Change, path: Change) -> Iterator[str]:
    """`folder` is that of the note with the link, and `path` is where the link leads.

    A link that gives a path keeps a true one, even where ours would still find the file: other
    tools read the same notes, and are less forgiving.
    """
    yield _in_its_style(reference, folder, path) or reference.target
    if not reference.wiki:
        yield _relative(path.new, folder.new)
    else:
        name = path.new if is_note(reference.target) else _without_suffix(path.new)
        segments = name.split("/")
        yield from ("/".join(segments[first:]) for first in reversed(range(len(segments))))
        yield f"/{name}"
    yield f"/{path.new}"
    yield f"/{path.new}/"


def _in_its_style(reference: Reference, folder: Change, path: Change) -> str | None:
    """None for a link by alias, title or URL."""
    typed = reference.target.rstrip("/") or reference.target
    for old, new in _forms(path):
        if style := _style_of(typed, old, folder.old, wiki=reference.wiki):
            before, after = style(old, folder.old), style(new, folder.new)
            is_folder = not is_note(path.new) or new == folder_of(path.new)
            slash = reference.target[len(typed) :] if is_folder and after != "/" else ""
            return reference.target if before == after else after and after + slash
    return None


def _forms(path: Change) -> Iterator[Change]:
    yield path
    if is_note(path.old):
        yield Change(_without_suffix(path.old), _without_suffix(path.new))
        if is_index(path.old):
            new = folder_of(path.new) if is_index(path.new) else _without_suffix(path.new)
            yield Change(folder_of(path.old), new)


def _style_of(typed: str, path: str, folder: str, *, wiki: bool) -> _Style | None:
    if typed.startswith("/"):
        return (lambda path, _: f"/{path}") if fold(typed[1:]) == fold(path) else None
    beside = posixpath.normpath(posixpath.join(folder, typed))
    if (is_relative(typed) or not wiki) and fold(beside) == fold(path or "."):
        return _dotted if wiki or typed.startswith("./") else _relative
    if not fold(f"/{path}").endswith(fold(f"/{typed}")):
        return None
    count = typed.count("/") + 1
    if count > 1 and fold(typed) == fold(path):
        return lambda path, _: path
    return lambda path, _: "/".join(path.split("/")[-count:])


def _relative(path: str, folder: str) -> str:
    """Unlike `posixpath.relpath`, it keeps a `..` that leads out of the vault."""
    target, start = path.split("/") if path else [], folder.split("/") if folder else []
    pairs = enumerate(zip(target, start, strict=False))
    shared = next((at for at, (a, b) in pairs if a != b), min(len(target), len(start)))
    return "/".join([".."] * (len(start) - shared) + target[shared:]) or "."


def _dotted(path: str, folder: str) -> str:
    relative = _relative(path, folder)
    return relative if is_relative(relative) else f"./{relative}"


def _without_suffix(path: str) -> str:
    return join(folder_of(path), stem(path))
