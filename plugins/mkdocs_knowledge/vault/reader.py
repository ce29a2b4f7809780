"""Reads a vault, and withholds what is private before anything in it is parsed."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from mkdocs_knowledge.vault import limits
from mkdocs_knowledge.vault.discovery import DEFAULTS_FILES, Found, discover, read_limited
from mkdocs_knowledge.vault.entities.notes import EntityFile
from mkdocs_knowledge.vault.entities.recognition import is_entity, may_hold_one
from mkdocs_knowledge.vault.folders import Defaults, Folders
from mkdocs_knowledge.vault.frontmatter import read_frontmatter
from mkdocs_knowledge.vault.head import Block, head_blocks
from mkdocs_knowledge.vault.markers import Marking, read_marking
from mkdocs_knowledge.vault.normalise import normalise
from mkdocs_knowledge.vault.notes import Note, PrivateNote, Vault, Withheld
from mkdocs_knowledge.vault.paths import (
    VaultPath,
    entity_type,
    folder_of,
    is_markdown,
    is_note,
    name_of,
)
from mkdocs_knowledge.vault.problems import Kind, Problem
from mkdocs_knowledge.vault.scope import Scope
from mkdocs_knowledge.vault.text import decode
from mkdocs_knowledge.workers import forked_map

_Kind = TypeVar("_Kind", bound=Note)

_MARKER_REMEDY = "Write `shareable: false` or `shareable: true`, once, in the first block"
_ENTITY_REMEDY = "Correct it. `knowledge career validate` lists its mistakes"


class Reader:
    """With `owner`, private notes are read too. That is for the owner's eyes, never a build."""

    def __init__(
        self, root: Path, scope: Scope, *, owner: bool = False, language: str = "en"
    ) -> None:
        """`language` is that of the headings on an entity's page."""
        self.root, self.scope, self._owner, self._language = root, scope, owner, language
        found = discover(root, scope)
        self.files: list[Found] = []
        defaults_files: list[Found] = []
        for file in found:
            (defaults_files if name_of(file.path).lower() in DEFAULTS_FILES else self.files).append(
                file
            )
        self._folders = Folders(root, defaults_files)
        self.defaults = (
            [self._folders.defaults(folder_of(file.path)) for file in defaults_files],
            defaults_files,
        )
        """Equal between two readers if the folders' defaults are the same."""

    def for_owner(self) -> "Reader":
        """A reader of the same files, the private ones too."""
        reader = copy(self)
        reader._owner = True
        return reader

    def supposing(self, defaults: Sequence[Found], contents: Mapping[VaultPath, bytes]) -> "Reader":
        """A reader to which the folders have these `.meta.yml` files instead of their own."""
        reader = copy(self)
        reader._folders = Folders(self.root, defaults, contents)
        return reader

    def folder_defaults(self, folder: VaultPath) -> Defaults:
        return self._folders.defaults(folder)

    def vault(self) -> Vault:
        return self.collect(self.read_many(self.files))

    def read_many(self, files: Sequence[Found]) -> list[Note | Withheld | VaultPath]:
        return forked_map(self.read, files)

    def collect(self, files: Sequence[Note | Withheld | VaultPath]) -> Vault:
        withheld = {file.path: file for file in files if isinstance(file, Withheld)}
        problems = [p for p in self._folders.problems if not self.scope.why_outside(p.path)]
        return Vault(
            notes={file.path: file for file in files if isinstance(file, Note)},
            attachments=frozenset(file for file in files if isinstance(file, str)),
            withheld=withheld,
            problems=(*problems, *(file.problem for file in withheld.values() if file.problem)),
        )

    def read(self, file: Found, content: bytes | None = None) -> Note | Withheld | VaultPath:
        """A note, an attachment's path, or neither. `content` stands in for the file on disk."""
        if withheld := self._left_out(file):
            return withheld
        if not (is_note(file.path) or self._may_be_entity(file)):
            return self._attachment(file)
        if not isinstance(text := self._text(file, content), str):
            return text
        return self._note(file, text) if is_markdown(file.path) else self._yaml(file, text)

    def unsealed_text(self, file: Found) -> str | Withheld:
        """All the text of a note within the scope, private or not. For its owner's eyes only."""
        return self._left_out(file) or self._text(file)

    def unseal(self, path: VaultPath) -> PrivateNote | None:
        """A withheld note, for checks and for reports to its owner. Nothing that writes may ask."""
        if not is_note(path) or path not in self._readable:
            return None
        try:
            text = decode(self._bytes(path))
        except OSError:
            return None
        if entity_type(path):
            return EntityFile(path, text, self._language).note(PrivateNote, (), "withheld")
        return self._parsed(PrivateNote, path, text, list(head_blocks(text)), "withheld")

    @cached_property
    def _readable(self) -> set[VaultPath]:
        return {file.path for file in self.files if not file.refusal}

    def _text(self, file: Found, content: bytes | None = None) -> str | Withheld:
        try:
            data = self._bytes(file.path) if content is None else content
        except OSError as error:
            return _refused(file.path, f"cannot be read ({error.strerror})", "Check the file")
        if len(data) > limits.NOTE_BYTES:
            return _refused(file.path, f"is larger than {limits.NOTE_BYTES:,} bytes", "Split it")
        if "\0" in (text := decode(data)):
            return _refused(file.path, "holds a NUL byte", "Save it as UTF-8 text")
        return text

    def _bytes(self, path: VaultPath) -> bytes:
        return read_limited(f"{self.root}/{path}")

    def _left_out(self, file: Found) -> Withheld | None:
        for path in filter(None, (file.path, file.original)):
            if reason := self.scope.why_outside(path):
                return Withheld(file.path, reason, outside=True)
            if reason := self.scope.why_excluded(path):
                return Withheld(file.path, reason)
        if file.original and entity_type(file.original) and not entity_type(file.path):
            return _refused(file.path, "is a symbolic link to an entity", "Remove it")
        if file.original and is_note(file.original) and not is_note(file.path):
            return _refused(file.path, "is a symbolic link to a note", "End its name with `.md`")
        return _refused(file.path, *file.refusal) if file.refusal else None

    def _note(self, file: Found, text: str) -> Note | Withheld:
        head = list(head_blocks(text))
        marking = self._marking(file, head)
        if not marking.shareable and not self._owner:
            return _withheld(file.path, marking, _MARKER_REMEDY)
        kind = Note if marking.shareable else PrivateNote
        return self._parsed(kind, file.path, text, head, marking.reason)

    def _yaml(self, file: Found, text: str) -> Note | Withheld | VaultPath:
        if not is_entity(file.path, text, root=self.root.name):
            return self._attachment(file)
        if not entity_type(file.path):
            return Withheld(file.path, "an entity that is not in its folder of the vault's `kb/`")
        return self._entity(file, text)

    def _entity(self, file: Found, text: str) -> Note | Withheld:
        entity = EntityFile(file.path, text, self._language)
        marking = entity.marking()
        if not marking.shareable and not self._owner:
            return _withheld(file.path, marking, _ENTITY_REMEDY)
        defaults = self._folders.defaults(folder_of(file.path)).fields
        return entity.note(Note if marking.shareable else PrivateNote, defaults, marking.reason)

    def _may_be_entity(self, file: Found) -> bool:
        """One can lie in the wrong folder, and the vault can be `kb/` itself."""
        return any(may_hold_one(self.root, path) for path in (file.path, file.original) if path)

    def _attachment(self, file: Found) -> Withheld | VaultPath:
        place = self._place(file)
        if place and not place.shareable and not self._owner:
            return Withheld(file.path, place.reason, source=place.source)
        return file.path

    def _parsed(
        self, kind: type[_Kind], path: VaultPath, text: str, head: Sequence[Block], reason: str
    ) -> _Kind:
        frontmatter = read_frontmatter(head, path)
        defaults = self._folders.defaults(folder_of(path)).fields
        properties, problems = normalise(defaults + frontmatter.fields, path)
        return kind(
            path=path,
            body=text[frontmatter.body_start :],
            first_line=text.count("\n", 0, frontmatter.body_start) + 1,
            properties=properties,
            problems=(*frontmatter.problems, *problems),
            reason=reason,
        )

    def _marking(self, file: Found, head: Sequence[Block]) -> Marking:
        if marking := read_marking(head) or self._place(file):
            return marking
        if self.scope.private_by_default:
            return Marking(False, "unmarked, and `default` is `private`")
        return Marking(True, "unmarked")

    def _place(self, file: Found) -> Marking | None:
        """What follows from where a file lies, and from where it really lies if it is a link."""
        if file.original:
            original = self._place(Found(file.original))
            if original and not original.shareable:
                return original
        if self.scope.in_inbox(file.path):
            return Marking(False, "in the inbox")
        return self._folders.defaults(folder_of(file.path)).marking


def _withheld(path: VaultPath, marking: Marking, remedy: str) -> Withheld:
    cause = f"the note is withheld, because {marking.reason}"
    doubt = Problem(path, marking.line, cause, remedy, Kind.WITHHELD)
    return Withheld(
        path, marking.reason, doubt if marking.doubtful else None, source=marking.source
    )


def _refused(path: VaultPath, fault: str, remedy: str) -> Withheld:
    problem = Problem(path, 1, f"the file is withheld, because it {fault}", remedy, Kind.WITHHELD)
    return Withheld(path, f"it {fault}", problem)
