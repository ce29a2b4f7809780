"""Finds `kb/`, reads it, and makes the changes that keep it valid and its index current."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mkdocs_knowledge.career.dumping import dumped
from mkdocs_knowledge.career.faults import Fault, faults_in
from mkdocs_knowledge.career.graph import Graph
from mkdocs_knowledge.career.index import INDEX, index_text, refuse_newer
from mkdocs_knowledge.career.merging import Conflict, merge
from mkdocs_knowledge.career.models import MODELS, Entity
from mkdocs_knowledge.career.records import Record, place_of, read_record, read_text
from mkdocs_knowledge.career.schemas import schema_comment, schema_place, schema_text
from mkdocs_knowledge.career.splicing import spliced
from mkdocs_knowledge.ingest.homes import Home, find_home
from mkdocs_knowledge.vault.discovery import Found, discover, read_limited
from mkdocs_knowledge.vault.entities.kinds import KB
from mkdocs_knowledge.vault.entities.recognition import is_entity
from mkdocs_knowledge.vault.entities.source import Source
from mkdocs_knowledge.vault.locking import exclusive
from mkdocs_knowledge.vault.paths import YAML_SUFFIXES, VaultPath
from mkdocs_knowledge.vault.problems import Problem, UsageError
from mkdocs_knowledge.vault.text import UneditableError, decode
from mkdocs_knowledge.vault.writing import create_file, replace_file

_PATIENCE = 10  # Seconds.


class InvalidError(UsageError):
    """The values would not make a valid entity, so nothing was written."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(" ".join(map(str, faults)))
        self.faults = faults


class ConflictError(UsageError):
    """The values disagree with what is known, so nothing was written."""

    def __init__(self, conflicts: Sequence[Conflict]) -> None:
        super().__init__("; ".join(map(str, conflicts)) + ".")
        self.conflicts = conflicts


def open_store(vault: Path | None, contexts: Sequence[str] = ()) -> "Store":
    """That of the `kb/` at the root of a vault, or of one of its contexts."""
    return Store(find_home(vault, contexts))


def validated(values: Mapping[str, Any]) -> Entity:
    """The entity that values under the keys of a file make. Raises InvalidError."""
    try:
        return MODELS[values["type"]].model_validate(dict(values))
    except ValidationError as error:
        raise InvalidError(faults_in(error)) from None


def entity_text(entity: Entity) -> str:
    return schema_comment(entity.type) + dumped(entity.as_data())


class Store:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._files: dict[VaultPath, tuple[bytes, Record]] = {}
        self._graph: Graph | None = None
        self._is_writing = self._has_written = False
        self._read()

    @property
    def graph(self) -> Graph:
        """As of the last write, or of the opening."""
        if self._graph is None:
            self._graph = Graph((record for _, record in self._files.values()), self.home.folder)
        return self._graph

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Around several writes: the folder is locked, read and indexed once for all of them."""
        if self._is_writing:
            yield
            return
        with exclusive(self.home.file(KB), "career command", patience=_PATIENCE):
            self._stored_index()
            self._read()
            self._is_writing, self._has_written = True, False
            try:
                yield
            finally:
                self._is_writing = False
                if self._has_written:
                    self.write_index()

    def create(self, entity: Entity) -> VaultPath:
        """Write a new entity, dated today. An id that is taken raises UsageError."""
        today = date.today().isoformat()
        dates = {"created": entity.created or entity.modified or today}
        entity = validated({"modified": today} | dates | entity.as_data())
        with self.writing():
            path = self.home.place(place_of(entity.type, entity.id))
            taken = next((r.path for _, r in self._files.values() if r.id == entity.id), None)
            data = entity_text(entity).encode()
            if taken or not create_file(self.home.root / path, data):
                raise UsageError(f"The id `{entity.id}` is taken, by {taken or path}.")
            self._keep(data, read_record(path, data))
            if not self.home.file(schema_place(entity.type)).exists():
                self.write_schema(entity.type)
        return path

    def conflicts(self, entity_id: str, changes: Mapping[str, Any]) -> list[Conflict]:
        """Where `update` would have to change a value. Raises InvalidError."""
        known = self._entity(entity_id)
        return merge(known.as_data(), _as_stored(known, changes))[1]

    def update(
        self, entity_id: str, changes: Mapping[str, Any], *, overwrite: bool | None = None
    ) -> Entity:
        """Fill gaps and add to lists. `changes` are nested and spelt as in a file.

        A value that differs from a known one raises ConflictError, unless `overwrite` says
        whether the new one wins.
        """
        with self.writing():
            known = self._entity(entity_id)
            old = known.as_data()
            new, conflicts = merge(old, _as_stored(known, changes), overwrite=bool(overwrite))
            if conflicts and overwrite is None:
                raise ConflictError(conflicts)
            if new == old:
                return known
            new["modified"] = max(date.today().isoformat(), known.created or "")
            return self._rewrite(self.graph.records[known.id].path, old, new)

    def index_is_current(self) -> bool:
        return self._stored_index() == index_text(self.graph)

    def write_index(self) -> bool:
        """Whether it had to change."""
        return self._put(INDEX, self._stored_index(), index_text(self.graph))

    def write_schema(self, type_name: str) -> VaultPath:
        place = schema_place(type_name)
        self._put(place, self._stored(place), schema_text(type_name) + "\n")
        return self.home.path(place)

    def _entity(self, entity_id: str) -> Entity:
        return self.graph.entities.get(entity_id) or self.graph.get(entity_id, *MODELS.values())

    def _rewrite(self, path: VaultPath, old: dict[str, Any], new: dict[str, Any]) -> Entity:
        """The result is read again, and an edit that would change anything else is refused."""
        wanted = validated(new)
        try:
            data = spliced(self._files[path][0], old, new)
        except UneditableError as error:
            raise UsageError(f"{path} cannot be changed: {error}.") from None
        record = read_record(path, data)
        if not record.entity or record.entity.as_data() != wanted.as_data():
            raise UsageError(f"{path} cannot be changed safely. Write it without YAML's anchors.")
        if not self.home.owns(path):
            raise UsageError(f"{path} cannot be changed: it leads out of the context's folder.")
        replace_file(self.home.root / path, data)
        self._keep(data, record)
        return wanted

    def _keep(self, data: bytes, record: Record) -> None:
        self._files[record.path], self._graph, self._has_written = (data, record), None, True

    def _read(self) -> None:
        """Parse only the files whose bytes are not those of the last time."""
        read = (self._file(file) for file in self._found())
        files = {pair[1].path: pair for pair in read if pair}
        if files != self._files:
            self._files, self._graph = files, None

    def _found(self) -> Iterator[Found]:
        folder, scope = self.home.path(KB), self.home.scope
        if (self.home.root / folder).is_dir():
            for file in discover(self.home.root, scope, folder):
                places = filter(None, (file.path, file.original))
                is_out = any(scope.why_outside(p) or scope.why_excluded(p) for p in places)
                if file.path.lower().endswith(YAML_SUFFIXES) and not is_out:
                    yield file

    def _file(self, file: Found) -> tuple[bytes, Record] | None:
        """None for YAML that is no entity."""
        if file.refusal:
            return _unread(file.path, *file.refusal)
        try:
            data = read_limited(f"{self.home.root}/{file.path}")
        except OSError as error:
            return _unread(file.path, f"cannot be read ({error.strerror})", "Check the file")
        if data and (known := self._files.get(file.path)) and known[0] == data:
            return known
        text = decode(data)
        return (data, read_text(file.path, text)) if is_entity(file.path, text) else None

    def _stored(self, place: str) -> str | None:
        file = self.home.file(place)
        return decode(file.read_bytes()) if file.exists() else None

    def _stored_index(self) -> str | None:
        stored = self._stored(INDEX)
        refuse_newer(stored or "", self.home.path(INDEX))
        return stored

    def _put(self, place: str, stored: str | None, text: str) -> bool:
        file = self.home.root / self.home.place(place)
        if stored != text and not create_file(file, text.encode()):
            replace_file(file, text.encode())
        return stored != text


def _unread(path: VaultPath, fault: str, remedy: str) -> tuple[bytes, Record]:
    return b"", Record(path, Source(), None, (Problem(path, 1, f"the file {fault}", remedy),))


def _as_stored(known: Entity, changes: Mapping[str, Any]) -> dict[str, Any]:
    """Changes in the form in which they would be read, so that `April 2023` equals `2023-04`."""
    proposed = validated({**known.as_data(), **changes, "id": known.id, "type": known.type})
    values = proposed.as_data()
    every = proposed.model_dump(mode="json", by_alias=True)
    # `end: present` and `shareable: false` are statements too, though they equal the default.
    stated = {
        k: every[k]
        for k in ("end", "shareable", "share-contact")
        if changes.get(k) is not None and k in every
    }
    return {key: values[key] for key in changes if key in values} | stated
