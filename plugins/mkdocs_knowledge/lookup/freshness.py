"""Tells whether anything that an index was made from has changed, without reading the notes."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from zlib import crc32

from mkdocs_knowledge.cache import digest
from mkdocs_knowledge.site.project import Project
from mkdocs_knowledge.site.written import strings_in, written_settings
from mkdocs_knowledge.vault.discovery import discover
from mkdocs_knowledge.vault.history import head_of
from mkdocs_knowledge.vault.paths import is_note
from mkdocs_knowledge.vault.scope import Scope
from mkdocs_knowledge.vault.stamps import COARSEST_CLOCK, is_after, stamps_of
from mkdocs_knowledge.versions import code_version


@dataclass(frozen=True)
class State:
    settings: str
    """A digest of the code, the settings and their scripts."""
    stamps: str
    """A digest of every file's name, size and times, and of the commit that dates them."""
    young: dict[str, int]
    """Checksums of the files that were so new that another edit might not change their times."""
    key: str
    """Names what was made from this state. It stays when the young files have aged."""

    @classmethod
    def from_json(cls, stored: bytes) -> "State | None":
        try:
            return cls(**json.loads(stored))
        except TypeError:  # Another version of the code stored it.
            return None

    def as_json(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    def still_holds(self, now: "State", project: Project) -> bool:
        same_content = all(_checksum(project.docs / f) == crc for f, crc in self.young.items())
        return (self.settings, self.stamps) == (now.settings, now.stamps) and same_content


def state_of(project: Project) -> State:
    recent = time.time_ns() - COARSEST_CLOCK
    settings = written_settings(project.settings) if project.settings else {}
    scope = Scope(include=tuple(_include(settings.get("plugins"))))
    paths = [file.path for file in discover(project.docs, scope)]
    stamps = stamps_of(project.docs, paths)
    young = (path for path, stamp in zip(paths, stamps, strict=True) if is_after(stamp, recent))
    checksums: dict[str, int] = {
        path: _checksum(project.docs / path) for path in young if _is_read(path)
    }
    parts = [code_version(), repr(settings), *map(str, _named_files(project, settings))]
    files = digest(head_of(project.docs), *paths, str(hash(tuple(filter(None, stamps)))))
    return State(digest(*parts), files, checksums, digest(*parts, files, repr(checksums)))


def _include(plugins: object) -> Iterator[str]:
    """The patterns that may open a hidden folder. More strings than those do no harm."""
    for entry in plugins if isinstance(plugins, list) else [plugins]:
        if isinstance(entry, dict):
            yield from strings_in(entry.get("knowledge"))


def _named_files(project: Project, settings: dict[str, object]) -> Sequence[int]:
    """The checksums of hooks and scripts, which can change or add notes."""
    if not project.settings:
        return []
    code = [name for name in strings_in(settings) if name.endswith(".py")]
    return [_checksum(project.settings.parent / name) for name in code]


def _is_read(path: str) -> bool:
    return is_note(path) or path.lower().endswith((".yml", ".yaml"))


def _checksum(file: Path) -> int:
    try:
        return crc32(file.read_bytes())
    except OSError:
        return -1
