"""Puts a thought, an address or a file into the inbox at once. It reads nothing of the vault."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from mkdocs_knowledge import limits
from mkdocs_knowledge.contexts import IGNORE_ALL, UNTRACKED, Context, IgnoredPaths
from mkdocs_knowledge.convert.document import encoding_warning, guessed_encoding
from mkdocs_knowledge.ingest import artifacts
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import UsageError, log_problems
from mkdocs_knowledge.project.discovery import GITIGNORE
from mkdocs_knowledge.storage.atomic import create_file, put_copy
from mkdocs_knowledge.text.cleaning import as_tags, inert_url, is_url, one_line, printable
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.text.filenames import capture_stem, inert_name, numbered
from mkdocs_knowledge.vault.notes import INBOX

_SIDECAR_FORMAT = 1
_TITLE_WORDS = 12
_LOOKS_LIKE_A_PATH = re.compile(r"(?:\.{0,2}/|~/|[A-Za-z]:\\)\S*\.\w{2,5}")


@dataclass(frozen=True, slots=True)
class Sidecar:
    """A captured file's original name and tags, which are stored in a hidden file beside it."""

    name: str
    tags: list[str]


def kind_of(typed: str) -> Literal["link", "file", "text"]:
    return "link" if is_url(typed) else "file" if os.path.isfile(typed) else "text"


def capture(context: Context, typed: str, tags: Sequence[str]) -> VaultPath:
    """Put a URL, a file or text into the inbox. Typed text is trusted, and kept as it is."""
    match kind_of(typed):
        case "link":
            url = inert_url(typed)
            return _note(context, url, f"<{url}>", tags, type="link", url=url)
        case "file":
            return _file(context, Path(typed), tags)
    if _LOOKS_LIKE_A_PATH.fullmatch(typed):
        raise UsageError(f"There is no file {typed}.")
    return _note(context, _title(typed), printable(typed), tags)


def capture_piped(context: Context, data: bytes, tags: Sequence[str]) -> VaultPath:
    """Put standard input into the inbox. It may be anyone's, so it is sanitised."""
    from mkdocs_knowledge.convert.sanitise import sanitise_markdown  # Typed text needs no parser.

    _check_size(data)
    text = decode(data)
    if "\0" in text:
        raise UsageError("The input is not text. Capture it as a file.")
    if encoding := guessed_encoding(data):
        log_problems([encoding_warning("standard input", encoding)])
    if is_url(text.strip()):
        return capture(context, text.strip(), tags)
    return _note(context, _title(text), sanitise_markdown(text), tags)


def sidecar_path(file: Path) -> Path:
    return file.with_name(f".{file.name}.json")


def read_sidecar(file: Path) -> Sidecar:
    """Return a file's sidecar, or the defaults if it is missing or damaged."""
    try:
        sidecar = json.loads(sidecar_path(file).read_bytes())
        return Sidecar(Path(sidecar["name"]).name or file.name, as_tags(sidecar["tags"]))
    except (OSError, ValueError, LookupError, TypeError):
        return Sidecar(file.name, [])


def _title(text: str) -> str:
    first = next((line for line in text.split("\n") if any(map(str.isalnum, line))), "Note")
    return " ".join(first.lstrip("#>-* ").split()[:_TITLE_WORDS])


def _note(context: Context, title: str, body: str, tags: Sequence[str], **more: str) -> VaultPath:
    if not body.strip():
        raise UsageError("There is nothing to capture.")
    now = datetime.now().astimezone()
    fields = {"title": one_line(title), **more, "tags": as_tags(tags), "created": now.date()}
    data = artifacts.write_note(fields | {artifacts.CAPTURED: True}, body)
    _check_size(data)
    paths = (context.place(f"{INBOX}/{name}") for name in numbered(capture_stem(title, now), ".md"))
    return next(path for path in paths if create_file(context.root / path, data))


def _check_size(data: bytes) -> None:
    if len(data) > limits.NOTE_BYTES:
        raise UsageError(f"A note may have {limits.NOTE_BYTES:,} bytes. Capture it as a file.")


def _file(context: Context, file: Path, tags: Sequence[str]) -> VaultPath:
    """Copy a file into the inbox. Its sidecar is written first, and reserves the name."""
    _, dot, suffixes = inert_name(file.name).partition(".")
    start, ending = capture_stem(file.stem, datetime.now().astimezone()), dot + suffixes
    folder = _folder_for(context, file, start + ending)
    sidecar = {"version": _SIDECAR_FORMAT, "name": file.name, "tags": as_tags(tags)}
    paths = (context.place(f"{folder}/{name}") for name in numbered(start, ending))
    free = (path for path in paths if not os.path.lexists(context.root / path))
    data = json.dumps(sidecar).encode()
    path = next(path for path in free if create_file(sidecar_path(context.root / path), data))
    copy = context.root / path
    try:
        put_copy(copy, file, copy.parent)
    except OSError:
        sidecar_path(copy).unlink()
        raise
    with copy.open("r+b") as written:
        os.fsync(written.fileno())
    return path


def _folder_for(context: Context, file: Path, name: str) -> str:
    """Return the inbox, unless git would commit a copy or the label of a file that it ignores."""
    ignored = IgnoredPaths(context)
    is_ignored = ignored.file(file) or ignored.path(context.path(f"{INBOX}/{name}"))
    if not is_ignored or ignored.path(context.path(f"{INBOX}/")):
        return INBOX
    create_file(context.root / context.place(f"{UNTRACKED}/{GITIGNORE}"), IGNORE_ALL)
    return UNTRACKED
