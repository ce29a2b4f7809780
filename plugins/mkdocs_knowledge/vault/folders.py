"""Folder defaults: what `.meta.yml` files say about the notes below them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from mkdocs_knowledge.vault import limits
from mkdocs_knowledge.vault.discovery import Found
from mkdocs_knowledge.vault.fields import Field, read_fields
from mkdocs_knowledge.vault.head import Block
from mkdocs_knowledge.vault.markers import Marking, read_marking
from mkdocs_knowledge.vault.paths import VaultPath, folder_of
from mkdocs_knowledge.vault.problems import Kind, Problem
from mkdocs_knowledge.vault.text import decode

# These identify one note, so no folder can give them to all.
_NOT_INHERITED = frozenset(
    {"permalink", "aliases", "alias", "redirect_from", "redirect-from", "redirect from"}
)


@dataclass(frozen=True, slots=True)
class Defaults:
    fields: tuple[Field, ...] = ()
    marking: Marking | None = None
    """That of the nearest folder which has one."""


class Folders:
    def __init__(
        self, root: Path, files: Iterable[Found], contents: Mapping[VaultPath, bytes] | None = None
    ) -> None:
        """`contents` stand in for the files on disk."""
        self._contents = contents or {}
        self.problems: list[Problem] = []
        self._own: dict[VaultPath, list[Defaults]] = defaultdict(list)
        self._inherited: dict[VaultPath, Defaults] = {}
        for file in files:
            self._own[folder_of(file.path)].append(self._read(root, file))

    def defaults(self, folder: VaultPath) -> Defaults:
        if folder not in self._inherited:
            above = self.defaults(folder_of(folder)) if folder else Defaults()
            own = self._own.get(folder, [])
            markings = [defaults.marking for defaults in own if defaults.marking]
            self._inherited[folder] = Defaults(
                above.fields + tuple(field for defaults in own for field in defaults.fields),
                min(markings, key=lambda marking: marking.shareable, default=above.marking),
            )
        return self._inherited[folder]

    def _read(self, root: Path, file: Found) -> Defaults:
        if file.refusal:
            return self._unreadable(file.path, 1, f"it {file.refusal[0]}")
        try:
            text = decode(self._bytes(root, file.path))
        except OSError as error:
            return self._unreadable(file.path, 1, f"it cannot be read ({error.strerror})")
        # People often keep the closing fence of a frontmatter block.
        block = Block(text.rstrip().removesuffix("\n---"), line=1, end=len(text))
        read = read_fields(block, file.path)
        if problem := read.problem:
            cause = problem.cause.replace("the frontmatter", "it").removesuffix(
                ", so it is ignored"
            )
            return self._unreadable(file.path, problem.line, cause, problem.remedy)
        fields = tuple(field for field in read.fields if field.key.lower() not in _NOT_INHERITED)
        if not (marking := read_marking([block])):
            return Defaults(fields)
        if marking.doubtful:
            return self._unreadable(file.path, marking.line, marking.reason)
        return Defaults(
            fields, Marking(marking.shareable, f"{marking.reason} for the folder", source=file.path)
        )

    def _bytes(self, root: Path, path: VaultPath) -> bytes:
        if path in self._contents:
            return self._contents[path]
        with (root / path).open("rb") as stream:
            return stream.read(limits.NOTE_BYTES)

    def _unreadable(
        self, path: VaultPath, line: int, cause: str, remedy: str = "Correct the `.meta.yml` file"
    ) -> Defaults:
        reason = f"the folder's defaults cannot be understood: {cause}"
        cause = f"the folder is withheld, because {cause}"
        self.problems.append(Problem(path, line, cause, remedy, Kind.WITHHELD))
        return Defaults(marking=Marking(False, reason, source=path))
