"""`.memory/`: a context's log, old versions and queue. It is user data, and never published."""

from contextlib import AbstractContextManager
from pathlib import Path

from mkdocs_knowledge.contexts import IGNORE_ALL, Context, IgnoredPaths
from mkdocs_knowledge.memory.extensions import MEMORY_STATE
from mkdocs_knowledge.paths import join
from mkdocs_knowledge.project.discovery import GITIGNORE
from mkdocs_knowledge.storage.atomic import create_file
from mkdocs_knowledge.storage.locking import exclusive

ENTRIES = "memory"
"""The folder of the entries' notes."""
LOCK_TIMEOUT = 120.0
"""How many seconds a writer waits for the others."""

# Git must keep a submission's line ends, and the events of both sides of a merge.
_ATTRIBUTES = b"* -text\n*.jsonl merge=union\n"


def state_file(context: Context, name: str) -> Path:
    return context.file(f"{MEMORY_STATE}/{name}")


def state_to_write(context: Context, name: str) -> Path:
    """Return a state file's path. Raises OSError if a symbolic link leads out of the context."""
    file = context.root / context.place(f"{MEMORY_STATE}/{name}")
    create_file(state_file(context, ".gitattributes"), _ATTRIBUTES)
    return file


def follow_gitignore(context: Context) -> None:
    """Make git ignore `.memory/` if it ignores the entries, since both hold the same text."""
    if IgnoredPaths(context).path(join(context.scope.home_folder(), f"{ENTRIES}/any entry.md")):
        create_file(state_to_write(context, GITIGNORE), IGNORE_ALL)


def locked(context: Context) -> AbstractContextManager[None]:
    """Return the lock that guards each read-modify-write of an entry or a note."""
    return exclusive(state_file(context, "entries"), "command", patience=LOCK_TIMEOUT)
