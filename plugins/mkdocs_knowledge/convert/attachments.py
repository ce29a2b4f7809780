"""Collects an item's attachments, each under a name of its own."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urlsplit

from mkdocs_knowledge.convert import limits
from mkdocs_knowledge.convert.items import ATTACHMENT_SCHEME, Attachment
from mkdocs_knowledge.paths import suffix
from mkdocs_knowledge.text import escaping

_PICTURES = frozenset({"png", "jpg", "jpeg", "gif", "webp", "bmp", "avif"})
_USED = re.compile(rf"\]\(({ATTACHMENT_SCHEME}[^()\s]++)\)")


class AttachmentSet:
    """The attachments of one item, as they are collected."""

    def __init__(self) -> None:
        self._contents: dict[str, bytes] = {}
        self._names: dict[tuple[str, bytes], str] = {}
        self._repeats: Counter[str] = Counter()
        self.size = 0

    def add(self, name: str, content: bytes) -> str:
        """Add a file, and return its `attachment:` URL. A file that is added twice is kept once."""
        name = PurePosixPath(escaping.one_line(name).replace("\\", "/")).name or "attachment"
        if (name, content) not in self._names:
            self._names[name, content] = unique = self._unique(name)
            self._contents[unique] = content
            self.size += len(content)
        return _address(self._names[name, content])

    def add_picture(self, address: str, folder: Path | None) -> str | None:
        """Add a picture from the document's folder or below, and return its URL, or None."""
        parts = urlsplit(address)
        if not folder or parts.scheme or parts.netloc or suffix(parts.path) not in _PICTURES:
            return None
        try:
            path = (folder / unquote(parts.path)).resolve()
            if not path.is_relative_to(folder.resolve()) or not path.is_file():
                return None
            is_within_limit = self.size + path.stat().st_size <= limits.FILE_BYTES
            return self.add(path.name, path.read_bytes()) if is_within_limit else None
        except (OSError, ValueError):
            return None

    def all(self) -> tuple[Attachment, ...]:
        return tuple(Attachment(name, content) for name, content in self._contents.items())

    def section(self, markdown: str, left_out: Sequence[str] = ()) -> str:
        """Return a section that lists the attachments that the text does not use."""
        used = set(_USED.findall(markdown))
        unused = [
            attachment_link(each) for each in map(_address, self._contents) if each not in used
        ]
        entries = [*unused, *map(escaping.phrase, left_out)]
        return escaping.section("Attachments", "\n".join(f"- {entry}" for entry in entries))

    def _unique(self, name: str) -> str:
        unique, path = name, PurePosixPath(name)
        while unique in self._contents:
            self._repeats[name] += 1
            unique = f"{path.stem}-{self._repeats[name] + 1}{path.suffix}"
        return unique


def attachment_link(address: str) -> str:
    """Return Markdown that shows a picture, or links to any other file."""
    name = unquote(address.removeprefix(ATTACHMENT_SCHEME))
    return "!" * (suffix(name) in _PICTURES) + escaping.link(escaping.phrase(name), address)


def _address(name: str) -> str:
    return ATTACHMENT_SCHEME + quote(name, safe="")
