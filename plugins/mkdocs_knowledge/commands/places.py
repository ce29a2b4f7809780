"""Puts a problem with a reference at each place where that reference is typed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from mkdocs_knowledge.commands.links import Lines, links_in
from mkdocs_knowledge.markup.document import Reference
from mkdocs_knowledge.paths import VaultPath, folder_of
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.vault.reader import VaultReader


class Places:
    def __init__(self, reader: VaultReader) -> None:
        self._reader = reader
        self._in_file = lru_cache(maxsize=64)(self._read)

    def of(self, problem: Problem, reference: Reference) -> Iterator[Problem]:
        """A reference that a plugin has added is typed nowhere, and keeps the line it has."""
        key = reference.target, reference.fragment
        defaults = self._reader.folder_defaults(folder_of(problem.path)).fields
        for path in (problem.path, *(field.path for field in reversed(defaults))):
            if places := self._in_file(path).get(key):
                yield from (replace(problem, path=path, line=n, column=c) for n, c in places)
                return
        yield problem

    def _read(self, path: VaultPath) -> Mapping[tuple[str, str], list[tuple[int, int]]]:
        places = defaultdict(list)
        with suppress(OSError):  # Another plugin's note is not on disk.
            text = decode((self._reader.root / path).read_bytes())
            lines = Lines(text)
            for link in links_in(path, text):
                if not link.borrowed:
                    key = link.reference.target, link.reference.fragment
                    places[key].append(lines.place(link.position))
        return places
