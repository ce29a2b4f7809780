"""Reads ZIP archives in memory, within a limit on what is unpacked."""

import zipfile
from io import BytesIO
from pathlib import Path

from mkdocs_knowledge.convert import limits
from mkdocs_knowledge.convert.items import SourceError

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


class ZipArchive:
    """A ZIP archive whose size and members have been checked against the limits."""

    def __init__(self, content: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(BytesIO(content))
        except zipfile.BadZipFile:
            raise SourceError("it is damaged or incomplete", "Get or save it again") from None
        members = [member for member in self._zip.infolist() if not member.is_dir()]
        _check(members)
        self._members = {_name(member): member for member in members}
        self._unpacked: dict[str, bytes] = {}
        self.sizes = {
            name: member.file_size
            for name, member in sorted(self._members.items())
            if not name.startswith("__MACOSX/")
        }
        """Of the members, by name."""

    def read(self, name: str) -> bytes:
        """Return a member's content, and never more than its declared and checked size."""
        if name not in self._unpacked:  # A chat may name one large file many times.
            with self._zip.open(self._members[name]) as member:
                self._unpacked[name] = member.read(self.sizes[name])
        return self._unpacked[name]


def pack(folder: Path, pattern: str) -> bytes:
    """Return an archive of a folder's files. The same files give the same bytes."""
    root, file = folder.resolve(), BytesIO()
    paths = [path for path in sorted(folder.glob(pattern)) if path.resolve().is_relative_to(root)]
    limits.check_size(sum(path.stat().st_size for path in paths), limits.UNPACKED_BYTES)
    with zipfile.ZipFile(file, "w") as archive:
        for path in filter(Path.is_file, paths):
            archive.writestr(
                zipfile.ZipInfo(path.relative_to(folder).as_posix()), path.read_bytes()
            )
    return file.getvalue()


def _check(members: list[zipfile.ZipInfo]) -> None:
    if len(members) > limits.ARCHIVE_MEMBERS:
        cause = f"it holds more than {limits.ARCHIVE_MEMBERS} files"
        raise SourceError(cause, "Split it into parts")
    unpacked = sum(member.file_size for member in members)
    limits.check_size(unpacked, limits.UNPACKED_BYTES, "unpacked, it")
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise SourceError("it is protected by a password", "Save a copy without one")
    # The standard library unpacks the other methods without a bound.
    if any(
        each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members
    ):
        raise SourceError("it is packed by an unusual method", "Pack it again as an ordinary ZIP")


def _name(member: zipfile.ZipInfo) -> str:
    """Return a member's name. Slack and macOS write names in UTF-8 without saying so."""
    name = member.filename.replace("\\", "/")
    return name if member.flag_bits & _UTF8_NAME else name.encode("cp437").decode(errors="replace")
