"""Finds the withheld file that a reference names."""

from collections.abc import Mapping
from functools import cached_property

from mkdocs_knowledge.markup.document import Reference
from mkdocs_knowledge.paths import VaultPath, folder_of, is_index, is_note, name_of
from mkdocs_knowledge.vault.notes import Withheld
from mkdocs_knowledge.vault.privacy.traces import trace_of
from mkdocs_knowledge.wiki.resolver import FileNames


class WithheldNames:
    """Looks withheld files up by path, and then by name, title or alias."""

    def __init__(self, files: Mapping[VaultPath, Withheld]) -> None:
        self._files = files

    def find(self, reference: Reference, source: VaultPath) -> Withheld | None:
        path = self._by_path.find(reference, folder_of(source))
        name = reference.target.rstrip("/").removesuffix(".html")
        path = path or self._by_trace.get(trace_of(name if reference.wiki else name_of(name)))
        return self._files[path] if path else None

    @cached_property
    def _by_path(self) -> FileNames:
        indexes = {
            folder_of(path): path for path in self._files if is_note(path) and is_index(path)
        }
        return FileNames(self._files, indexes)

    @cached_property
    def _by_trace(self) -> dict[str, VaultPath]:
        return {trace: path for path, file in self._files.items() for trace in file.traces.names}
