"""Finds a path from what a link calls it."""

import posixpath
from collections.abc import Iterable, Set
from functools import lru_cache

from mkdocs_knowledge.extensions import readers_for
from mkdocs_knowledge.paths import INDEX_STEMS, VaultPath, fold, is_markdown, join, name_of

ANY_KEY = ""
"""The key of names like `..` and `index`, which say nothing about what they lead to."""


class Names:
    """Paths under the names that a link may use for them, whatever its case and composition."""

    def __init__(
        self, named: Iterable[tuple[str, VaultPath]], guarded: Set[VaultPath] = frozenset()
    ) -> None:
        """The `guarded` paths are not found by their endings."""
        self._as_spelt: dict[str, VaultPath] = {}
        self._whole: dict[str, VaultPath] = {}
        self._endings: dict[str, VaultPath] = {}
        for name, path in sorted(named, key=lambda pair: (shortness(pair[0]), pair[1])):
            self._as_spelt.setdefault(name, path)
            ending = fold(name)
            self._whole.setdefault(ending, path)
            while ending := ending.partition("/")[2]:
                if path not in guarded:
                    self._endings.setdefault(ending, path)

    def find(self, name: str, folder: VaultPath) -> VaultPath | None:
        """Relative if it says so; else the exact path, the own folder, and the shortest ending."""
        if name.startswith("/") or is_relative(name):
            return self.beside(name, folder)
        if (folded := fold(name)) in self._whole:
            return self._exact(name)
        shortest = self._endings.get(folded)
        return shortest and (self._exact(join(folder, name)) or shortest)

    def beside(self, name: str, folder: VaultPath) -> VaultPath | None:
        path = posixpath.normpath(posixpath.join(folder, name)).lstrip("/")
        return self._exact("" if path == "." else path)

    def _exact(self, name: str) -> VaultPath | None:
        found = self._as_spelt.get(name)
        return self._whole.get(fold(name)) if found is None else found


@lru_cache(maxsize=1 << 18)
def key_of(name: str) -> str:
    """What a name has in common with every path, title, alias or URL that it can match."""
    key = fold(name_of(name.rstrip("/#")))
    while (shorter := _without_suffix(key)) != key:
        key = shorter
    return ANY_KEY if key in (".", "..", *INDEX_STEMS) else key


def _without_suffix(name: str) -> str:
    """Drop the suffix of a note, of a page, or of a file that a reader may make a note of."""
    is_droppable = "." in name and (
        is_markdown(name) or name.endswith(".html") or readers_for(name)
    )
    return name.rpartition(".")[0] if is_droppable else name


def is_relative(name: str) -> bool:
    return name.partition("/")[0] in (".", "..")


def shortness(path: str) -> tuple[int, int, str]:
    """A sort key that puts the fewest folders first."""
    return path.count("/"), len(path), path
