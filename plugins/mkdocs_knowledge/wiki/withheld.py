"""Which withheld file a broken reference may have meant. It serves reports, never the site."""

import re
from functools import cached_property

from mkdocs_knowledge.markup.document import Reference
from mkdocs_knowledge.vault.notes import Vault, Withheld
from mkdocs_knowledge.vault.paths import (
    VaultPath,
    fold,
    folder_of,
    is_index,
    is_note,
    name_of,
    stem,
)
from mkdocs_knowledge.vault.reader import Reader
from mkdocs_knowledge.wiki.resolver import FileNames
from mkdocs_knowledge.wiki.urls import UrlStyle

# Enough for a report, and much quicker than parsing every private note.
_LEADING_HEADING = re.compile(r"\s*# +(.*\S)")


class WithheldNames:
    def __init__(self, vault: Vault, reader: Reader) -> None:
        self._files, self._reader = vault.withheld, reader

    def find(self, reference: Reference, source: VaultPath) -> Withheld | None:
        path = self._by_path.find(reference, folder_of(source))
        name = reference.target.rstrip("/").removesuffix(".html")
        path = path or self._by_other_name.get(fold(name if reference.wiki else name_of(name)))
        return self._files[path] if path else None

    @cached_property
    def _by_path(self) -> FileNames:
        indexes = {
            folder_of(path): path for path in self._files if is_note(path) and is_index(path)
        }
        return FileNames(self._files, indexes)

    @cached_property
    def _by_other_name(self) -> dict[str, VaultPath]:
        """Aliases, titles, and the last part of the URL that each note would have."""
        names: dict[str, VaultPath] = {}
        for note in filter(None, map(self._reader.unseal, self._files)):
            properties = note.properties
            heading = _LEADING_HEADING.match(note.body)
            title = properties.title or (heading[1] if heading else "")
            url = name_of(UrlStyle().route(properties.permalink or stem(note.path)))
            names |= {fold(name): note.path for name in (url, title, *properties.aliases) if name}
        return names
