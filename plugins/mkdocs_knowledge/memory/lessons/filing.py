"""Where a new lesson or pattern goes, and how it links to others."""

from collections.abc import Iterable
from pathlib import Path

from mkdocs_knowledge.contexts import Context, IgnoredPaths
from mkdocs_knowledge.memory.lessons.lesson import Lesson
from mkdocs_knowledge.memory.lessons.library import same_name
from mkdocs_knowledge.memory.lessons.pattern import Pattern
from mkdocs_knowledge.paths import (
    VaultPath,
    fold,
    folder_of,
    folders_above,
    holds,
    join,
    name_of,
)
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.text.filenames import file_stem, link_target


def folder_for(
    home: Context, kind: str, category: str, neighbours: Iterable[VaultPath]
) -> VaultPath:
    """`KIND/CATEGORY`, spelt and placed as the neighbours have it.

    The disk is not asked, since its folders would tell of notes that the caller may not see.
    """
    top, name = home.scope.home_folder(), file_stem(category)
    own = (path for path in neighbours if home.scope.context_of(path) in (None, home.name))
    folders = sorted({f for path in own for f in folders_above(path) if holds(top, f)}, key=_depth)
    base = next((f for f in folders if fold(name_of(f)) == kind), join(top, kind))
    inside = (folder for folder in folders if folder == join(base, name_of(folder)))
    return next((f for f in inside if same_name(name_of(f), name)), join(base, name))


def checked(home: Context, path: VaultPath) -> Path:
    """The file to write, unless no command would find it there."""
    if reason := home.scope.why_outside(path) or home.scope.why_excluded(path):
        raise UsageError(f"{path} would be {reason}.")
    if not home.owns(path):
        raise UsageError(f"A symbolic link would lead {path} out of the vault or its context.")
    return home.root / path


def refuse_ignored(home: Context, path: VaultPath, quoted: Iterable[Lesson | Pattern]) -> None:
    """Raise UsageError if a note that git would commit is to quote or name one that it ignores."""
    ignored = IgnoredPaths(home)
    for source in () if ignored.path(path) else map(_path_of, quoted):
        if ignored.path(source):
            remedy = f"Move it, or add {folder_of(path)}/ to `.gitignore`"
            raise UsageError(f"Git ignores {source}, but would commit the new note. {remedy}.")


def link_to(entry: Lesson | Pattern) -> str:
    """For the frontmatter only: there, a link to a private note leaves no label behind."""
    path = _path_of(entry)
    if not (target := link_target(path)):
        raise UsageError(f"No link can name {path}. Rename it with `knowledge mv`.")
    return f"[[{target}{entry.id.removeprefix(path)}]]"


def _path_of(entry: Lesson | Pattern) -> VaultPath:
    return entry.path if isinstance(entry, Lesson) else entry.id


def _depth(folder: str) -> tuple[int, str]:
    return folder.count("/"), folder
