"""`_index.yaml`: a table of contents, and in a bundle the record of which files an export owns."""

from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import TypeAlias

import yaml

from mkdocs_knowledge.vault.dumping import as_yaml
from mkdocs_knowledge.vault.paths import VaultPath
from mkdocs_knowledge.vault.problems import UsageError

INDEX = VaultPath("_index.yaml")
Entry: TypeAlias = Mapping[str, object]

_VERSION = "1.0"
_OKF_VERSION = "0.2"
GENERATOR = "knowledge export"


def write_index(
    digests: Mapping[VaultPath, str], notes: Mapping[VaultPath, Entry], generator: str = GENERATOR
) -> bytes:
    files = {path: {"path": path, "content_hash": digests[path]} for path in sorted(digests)}
    index = {
        "version": _VERSION,
        "okf_version": _OKF_VERSION,
        "generator": generator,
        "artifacts": [{**notes[path], **file} for path, file in files.items() if path in notes],
        "files": [file for path, file in files.items() if path not in notes],
    }
    # This dumper is much quicker, but escapes emoji, which would spoil a note.
    return as_yaml(index, yaml.CSafeDumper).encode()


def exported_paths(folder: Path, generator: str = GENERATOR) -> set[VaultPath] | None:
    """What an earlier export wrote here, or None if there was none."""
    file = folder / INDEX
    if not file.is_file():
        return None
    try:
        index = yaml.load(file.read_bytes(), Loader=yaml.CBaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise _damaged(f"{file}:{mark.line + 1 if mark else 1}", "is not valid YAML") from None
    if not isinstance(index, dict) or index.get("generator") != generator:
        return None
    if str(index.get("version")).partition(".")[0] != _VERSION.partition(".")[0]:
        raise UsageError(f"{file} is in a newer format. Upgrade mkdocs-knowledge.")
    try:
        paths = {VaultPath(entry["path"]) for entry in [*index["artifacts"], *index["files"]]}
        strays = sorted(filter(_is_out_of_bounds, paths))
    except (LookupError, TypeError):
        raise _damaged(str(file), "does not list its files") from None
    if strays:
        raise _damaged(str(file), f"names `{strays[0]}`, which no export writes")
    return paths


def _is_out_of_bounds(path: VaultPath) -> bool:
    """Others may write to the repository that holds an index, and its paths get deleted."""
    parts = PureWindowsPath(path.lower()).parts
    return not parts or parts[0].endswith("\\") or ".." in parts or ".git" in parts


def _damaged(place: str, fault: str) -> UsageError:
    return UsageError(f"{place}: the index {fault}. Restore it, or export to an empty folder.")
