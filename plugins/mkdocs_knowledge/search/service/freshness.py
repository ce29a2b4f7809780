"""Tells whether anything that an index was made from has changed, without reading the notes."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from zlib import crc32

from mkdocs_knowledge.paths import is_note
from mkdocs_knowledge.project.config import read_config_file, strings_in
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.storage.cache import code_version, digest
from mkdocs_knowledge.vault.changes import COARSEST_CLOCK, is_after, stamps_of
from mkdocs_knowledge.vault.history import head_of
from mkdocs_knowledge.vault.reader import VaultReader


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


def state_of(project: Project, contexts: Sequence[str]) -> State:
    recent = time.time_ns() - COARSEST_CLOCK
    settings = read_config_file(project.settings) if project.settings else {}
    scope = project.scope(contexts)
    reader = VaultReader(project.docs, scope)
    paths = [file.path for file in (*reader.files, *reader.neighbours)]
    stamps = stamps_of(project.docs, paths)
    young = (path for path, stamp in zip(paths, stamps, strict=True) if is_after(stamp, recent))
    checksums: dict[str, int] = {
        path: _checksum(project.docs / path) for path in young if _is_read(path)
    }
    parts = [
        code_version(),
        repr(settings),
        str(project.default),
        *map(str, _named_files(project, settings)),
    ]
    files = digest(
        head_of(project.docs), repr(reader.rules), *paths, str(hash(tuple(filter(None, stamps))))
    )
    return State(digest(*parts), files, checksums, digest(*parts, files, repr(checksums)))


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
