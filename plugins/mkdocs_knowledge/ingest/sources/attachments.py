"""Collects an item's attachments, each under a name of its own."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urlsplit

from mkdocs_knowledge.ingest.items import ATTACHMENT_SCHEME, Attachment
from mkdocs_knowledge.ingest.sources import escaping, limits
from mkdocs_knowledge.vault.paths import suffix

_PICTURES = frozenset({"png", "jpg", "jpeg", "gif", "webp", "bmp", "avif"})
_USED = re.compile(rf"\]\(({ATTACHMENT_SCHEME}[^()\s]++)\)")


class Attachments:
    def __init__(self) -> None:
        self._contents: dict[str, bytes] = {}
        self._repeats: Counter[str] = Counter()

    def add(self, name: str, content: bytes) -> str:
        """Returns its address."""
        path = PurePosixPath(escaping.one_line(name).replace("\\", "/"))
        unique = name = path.name or "attachment"
        while self._contents.setdefault(unique, content) != content:
            self._repeats[name] += 1
            unique = f"{path.stem or name}-{self._repeats[name] + 1}{path.suffix}"
        return _address(unique)

    def add_picture(self, address: str, folder: Path | None) -> str | None:
        """Take a picture that lies in a document's own folder, or below it."""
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

    @property
    def size(self) -> int:
        return sum(map(len, self._contents.values()))

    def all(self) -> tuple[Attachment, ...]:
        return tuple(Attachment(name, content) for name, content in self._contents.items())

    def section(self, markdown: str, left_out: Sequence[str] = ()) -> str:
        """Lists those that the text does not show, so that none is out of reach."""
        used = set(_USED.findall(markdown))
        unused = [shown(each) for each in map(_address, self._contents) if each not in used]
        entries = [*unused, *map(escaping.phrase, left_out)]
        return escaping.section("Attachments", "\n".join(f"- {entry}" for entry in entries))


def shown(address: str) -> str:
    """A picture as itself, and any other file as a link."""
    name = unquote(address.removeprefix(ATTACHMENT_SCHEME))
    return "!" * (suffix(name) in _PICTURES) + escaping.link(escaping.phrase(name), address)


def _address(name: str) -> str:
    return ATTACHMENT_SCHEME + quote(name, safe="")
