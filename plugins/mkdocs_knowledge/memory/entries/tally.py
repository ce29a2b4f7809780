"""How many duplicates this machine has skipped. It is in the cache, so a rerun changes no file."""

from mkdocs_knowledge.memory.entries.archive import Archive
from mkdocs_knowledge.memory.state import locked
from mkdocs_knowledge.storage.cache import Cache

_KEY = "duplicates-1"


def skipped_duplicates(archive: Archive) -> int:
    return int(_cache(archive).read(_KEY) or 0)


def count_duplicates(archive: Archive, more: int) -> None:
    if more:
        with locked(archive.home):
            _cache(archive).update({_KEY: b"%d" % (skipped_duplicates(archive) + more)})


def _cache(archive: Archive) -> Cache:
    return Cache("memory", str(archive.home.root), archive.home.name)
