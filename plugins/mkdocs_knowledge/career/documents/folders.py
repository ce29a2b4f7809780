"""Each result gets a private folder of its own, in which nothing of a person's is replaced."""

import json
import os
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from mkdocs_knowledge.ingest.homes import Home
from mkdocs_knowledge.ingest.naming import numbered
from mkdocs_knowledge.vault.locking import exclusive
from mkdocs_knowledge.vault.writing import create_file, replace_file

PRIVATE_HEAD = "---\nshareable: false\n---\n"
"""Keeps a Markdown file private when it is moved."""

_DEFAULTS = {".meta.yml": b"shareable: false\n"}
_RECEIPT = ".knowledge-written.json"
_FORMAT = 1
_PATIENCE = 10  # Seconds.


def output_folder(home: Home, name: str, chosen: Path | None) -> Path:
    return chosen or home.root / home.place(f"output/{name}")


def deliver(parent: Path, name: str, purpose: str, files: Mapping[str, bytes]) -> Path:
    """Write into `name`, or `name-2` if that was edited or was made for another `purpose`."""
    files = _DEFAULTS | dict(files)  # The folder is private before anything is in it.
    with exclusive(parent, "career command", patience=_PATIENCE):
        folders = (parent / each for each in numbered(name, ""))
        folder, earlier = next(
            (each, ours) for each in folders if (ours := _ours(each, purpose, files)) is not None
        )
        for file_name, content in files.items():
            _put(folder / file_name, content)
        for stale in earlier - files.keys():
            (folder / stale).unlink()
        digests = {file_name: sha256(content).hexdigest() for file_name, content in files.items()}
        receipt = {"format": _FORMAT, "purpose": purpose, "files": digests}
        _put(folder / _RECEIPT, json.dumps(receipt, indent=2).encode())
    return folder


def _ours(folder: Path, purpose: str, files: Mapping[str, bytes]) -> set[str] | None:
    """The files that are there as we wrote them. None if the folder is not ours to use."""
    if not os.path.lexists(folder):
        return set()
    try:
        receipt = json.loads((folder / _RECEIPT).read_bytes())
        if folder.is_symlink() or (receipt["format"], receipt["purpose"]) != (_FORMAT, purpose):
            return None
        present = {*receipt["files"], *files} & set(os.listdir(folder))
        digests = {name: sha256((folder / name).read_bytes()).hexdigest() for name in present}
        return present if digests.items() <= receipt["files"].items() else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def _put(file: Path, content: bytes) -> None:
    if not create_file(file, content) and file.read_bytes() != content:
        replace_file(file, content)
