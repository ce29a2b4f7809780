"""Reads the files of a `kb/`, and parses again only those whose bytes have changed."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mkdocs_knowledge.career.entities.kinds import KB, YAML_SUFFIXES
from mkdocs_knowledge.career.entities.reader import is_entity
from mkdocs_knowledge.career.entities.source import EntitySource
from mkdocs_knowledge.career.records import Record, read_text
from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.paths import VaultPath, name_of
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.project.discovery import VaultEntry, discover, read_limited
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.vault.privacy.copies import Copies


class Loaded(NamedTuple):
    data: bytes | None
    record: Record


def load(home: Context, earlier: Mapping[VaultPath, Loaded]) -> dict[VaultPath, Loaded]:
    files = (_loaded(home, file, earlier.get(file.path)) for file in _found(home))
    return {file.record.path: file for file in files if file}


def _found(home: Context) -> Iterator[VaultEntry]:
    if not home.file(KB).is_dir():
        return
    found = discover(home.root, home.scope.include, home.path(KB))
    copies = Copies(file.path for file in found)
    for file in found:
        is_out = any(home.scope.why_outside(p) or home.scope.why_excluded(p) for p in file.places)
        is_yaml = file.path.lower().endswith(YAML_SUFFIXES) and name_of(file.path)[0] != "."
        if is_yaml and not is_out and not copies.is_conflict(file.path):
            yield file


def _loaded(home: Context, file: VaultEntry, earlier: Loaded | None) -> Loaded | None:
    """None for YAML that is no entity."""
    if file.refusal:
        return _unread(file.path, *file.refusal)
    try:
        data = read_limited(f"{home.root}/{file.path}")
    except OSError as error:
        return _unread(file.path, f"cannot be read ({error.strerror})", "Check the file")
    if earlier and earlier.data == data:
        return earlier
    text = decode(data)
    return Loaded(data, read_text(file.path, text)) if is_entity(file.path, text) else None


def _unread(path: VaultPath, fault: str, remedy: str) -> Loaded:
    problem = Problem(path, 1, f"the file {fault}", remedy)
    return Loaded(None, Record(path, EntitySource(), None, (problem,)))
