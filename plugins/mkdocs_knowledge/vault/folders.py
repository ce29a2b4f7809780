"""Folder defaults: what `.meta.yml` files and folders' names say about the notes below them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from mkdocs_knowledge import limits
from mkdocs_knowledge.paths import ROOT, VaultPath, fold, folder_of, join, name_of
from mkdocs_knowledge.problems import Problem, ProblemKind
from mkdocs_knowledge.project.discovery import DEFAULTS_FILES, VaultEntry, may_hold_defaults
from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.vault.frontmatter.parsing import Field, HeadBlock, read_fields
from mkdocs_knowledge.vault.privacy.markers import Marking, read_marking
from mkdocs_knowledge.yamlio.loading import without_closing_fence

CALLED_PRIVATE = Marking(False, "in a folder that is called private")
"""Templates put `publish: true` into every note, so only `shareable: true` overrides this."""

_CALLED_TRASH = Marking(False, "in a folder that is called trash", secret=False)
# With whatever people put around a name to sort it or mark it: `_private`, `99 - Private`, a lock.
_PRIVATE_NAME = re.compile(
    r"(?:[\W\d_]*|[a-z]{1,3}[\W\d_]+(?<=[\d_.-] )|z+[\W_]+)"
    r"(?:(privat(?:es?)?|private[ _-]notes|private[ _-]notizen|confidential|vertraulich(?:es)?)"
    r"|trash|papierkorb|recycle bin)[\W_]*"
)

# These identify one note, so no folder can give them to all.
_NOT_INHERITED = frozenset(
    {"permalink", "aliases", "alias", "redirect_from", "redirect-from", "redirect from"}
    | {"dg-home", "dg_home", "dg-permalink", "dg_permalink"}
)


@dataclass(frozen=True, slots=True)
class Defaults:
    """The fields and the privacy that a folder gives its notes."""

    fields: tuple[Field, ...] = ()
    marking: Marking | None = None
    """That of the nearest folder which has one."""


class Folders:
    """The defaults of each folder of a vault."""

    def __init__(
        self,
        root: Path,
        scope: Scope,
        files: Iterable[VaultEntry],
        contents: Mapping[VaultPath, bytes] | None = None,
    ) -> None:
        """`contents` stand in for the files on disk."""
        self._root, self._contents = root.resolve(), contents or {}
        self.files = list(files)
        self.problems: list[Problem] = []
        self._own: dict[VaultPath, list[Defaults]] = defaultdict(list)
        self._inherited: dict[VaultPath, Defaults] = {}
        # Of a larger vault, or of what may be one, only the privacy holds here.
        depth = len(scope.prefix.split("/")) if scope.prefix else 0
        self._depth = depth if scope.is_root else len(self._root.parents)
        self._named_depth = depth
        for file in (*self._files_above(), *self.files):
            is_misnamed = name_of(file.path).lower() not in DEFAULTS_FILES
            read = self._read_misnamed if is_misnamed else self._read
            self._own[folder_of(file.path)].append(read(self._root, file))

    @property
    def state(self) -> object:
        """A value that is equal for two readings that give each folder the same defaults."""
        return dict(self._own)

    def defaults(self, folder: VaultPath) -> Defaults:
        """Return a folder's defaults, with those that it inherits."""
        if folder not in self._inherited:
            above = self._above(folder)
            own = self._own.get(folder, [])
            markings = [defaults.marking for defaults in own if defaults.marking]
            usual = self._by_name(folder) or above.marking
            self._inherited[folder] = Defaults(
                above.fields + tuple(field for defaults in own for field in defaults.fields),
                min(markings, key=lambda marking: marking.shareable, default=usual),
            )
        return self._inherited[folder]

    def _above(self, folder: VaultPath) -> Defaults:
        if name_of(folder) not in ("", ".."):
            return self.defaults(folder_of(folder))
        if folder.count("..") >= self._depth:
            return Defaults()
        marking = self.defaults(join(folder, "..")).marking
        return Defaults(marking=marking if marking and not marking.shareable else None)

    def _by_name(self, folder: VaultPath) -> Marking | None:
        """Return what a folder's name says. The vault's own says nothing: many are "Private"."""
        name = name_of(folder)
        if name in ("", ".."):
            is_inner = folder.count("..") < self._named_depth
            name = (self._root / folder).resolve().name if is_inner else ""
        found = _PRIVATE_NAME.fullmatch(fold(name))
        return (CALLED_PRIVATE if found[1] else _CALLED_TRASH) if found else None

    def _files_above(self) -> Iterator[VaultEntry]:
        way = ROOT
        for folder in self._root.parents[: self._depth]:
            way = join(way, "..")
            # Other people's folders can be huge, so only those of a known vault are listed.
            names = os.listdir(folder) if self._named_depth else DEFAULTS_FILES
            wanted = (name for name in sorted(names) if may_hold_defaults(name))
            yield from (
                VaultEntry(join(way, name)) for name in wanted if os.path.isfile(folder / name)
            )

    def _read_misnamed(self, root: Path, file: VaultEntry) -> Defaults:
        """Read only the private markers of a file that may be another tool's."""
        try:
            text = "" if file.refusal else decode(self._bytes(root, file.path))
        except OSError:
            return Defaults()
        marking = read_marking([HeadBlock(text, line=1, end=len(text), fenced=False)])
        if not marking:
            return Defaults()
        cause = f"{marking.reason} is in a file that is not called `.meta.yml`"
        return self._unreadable(file.path, marking.line, cause, "Rename the file")

    def _read(self, root: Path, file: VaultEntry) -> Defaults:
        if file.refusal:
            return self._unreadable(file.path, 1, f"it {file.refusal[0]}")
        try:
            text = decode(self._bytes(root, file.path))
        except OSError as error:
            return self._unreadable(file.path, 1, f"it cannot be read ({error.strerror})")
        block = HeadBlock(without_closing_fence(text).rstrip(), line=1, end=len(text))
        read = read_fields(block, file.path, "it")
        if problem := read.problem:
            return self._unreadable(file.path, problem.line, problem.cause, problem.remedy)
        fields = tuple(field for field in read.fields if field.key.lower() not in _NOT_INHERITED)
        if not (marking := read_marking([block])):
            return Defaults(fields)
        if marking.ambiguous:
            return self._unreadable(file.path, marking.line, marking.reason)
        reason = f"{marking.reason} for the folder"
        return Defaults(fields, replace(marking, reason=reason, source=file.path, opts_in=False))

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
        self.problems.append(Problem(path, line, cause, remedy, ProblemKind.WITHHELD))
        return Defaults(marking=Marking(False, reason, source=path))
