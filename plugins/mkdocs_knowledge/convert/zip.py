"""Converts a ZIP archive: an export from Slack, WhatsApp or Notion, or any documents."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs_knowledge.convert import limits, slack, whatsapp
from mkdocs_knowledge.convert.archive import ZipArchive
from mkdocs_knowledge.convert.discovery import SLACK_INDEX, walk
from mkdocs_knowledge.convert.document import SourceDocument
from mkdocs_knowledge.convert.formats import HEAD_BYTES, Format, detect, read_document
from mkdocs_knowledge.convert.items import Failure, Item, SourceError
from mkdocs_knowledge.paths import name_of, suffix

_NOTION_ID = re.compile(r" ([0-9a-f]{32})(?:_all)?(?=\.(?:md|html|csv)$)")
_NOTION_PART = re.compile(r".*-Part-\d+\.zip")


def read(document: SourceDocument) -> Iterator[Item | Failure]:
    archive = ZipArchive(document.content)
    if indexes := [name for name in archive.sizes if name_of(name) == SLACK_INDEX]:
        yield from slack.read_archive(document, archive, min(indexes, key=len))
        return
    for name in (name for name in archive.sizes if suffix(name) == "txt"):
        content = archive.read(name)
        is_export = whatsapp.is_named_so(name) or whatsapp.is_named_so(document.name)
        if is_export and detect(name, content[:HEAD_BYTES]) is Format.WHATSAPP:
            named = document.name if name_of(name) == whatsapp.UNNAMED else name_of(name)
            yield from whatsapp.read(replace(document, name=named, content=content), archive)
            return
    with TemporaryDirectory() as folder:
        _unpack(archive, Path(folder).resolve())
        results = list(_documents(document, Path(folder).resolve()))
    if not results:
        raise SourceError("no file in it can be imported", "Unpack it, and convert its files")
    yield from results


def _unpack(archive: ZipArchive, root: Path) -> None:
    """Write the members below `root`. Notion packs an export's parts into one more archive."""
    parts = (ZipArchive(archive.read(n)) for n in archive.sizes if _NOTION_PART.fullmatch(n))
    size = 0
    for part in [archive, *parts]:
        limits.check_size(size := size + sum(part.sizes.values()), limits.UNPACKED_BYTES)
        for name in part.sizes:
            if not (file := (root / name).resolve()).is_relative_to(root):
                raise SourceError("it names a file outside itself", "Pack it again")
            if not _NOTION_PART.fullmatch(name):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(part.read(name))


def _documents(archive: SourceDocument, root: Path) -> Iterator[Item | Failure]:
    """Yield the items of each file. A picture that a document shows gets no note of its own."""
    files = [file for file in walk(root) if isinstance(file, Path) and file.is_file()]
    shown, size = set[int](), 0
    for file in sorted(files, key=lambda file: detect(file.name, b"") is Format.IMAGE):
        path, content = file.relative_to(root).as_posix(), file.read_bytes()
        key, place = f"{archive.key}/{path}", f"{archive.place}/{path}"
        name, kind = _NOTION_ID.sub("", file.name), detect(file.name, content[:HEAD_BYTES])
        page = _NOTION_ID.search(file.name)
        is_view = page and file.with_stem(f"{file.stem}_all").exists()
        member = replace(archive, key=key, place=place, name=name, content=content)
        if kind in (Format.ZIP, Format.MBOX):
            yield Failure(place, "it is an archive within an archive", "Unpack it, and import that")
        elif kind and hash(content) not in shown and not is_view:
            for result in read_document(replace(member, folder=file.parent), kind):
                if isinstance(result, Item):
                    shown.update(hash(each.content) for each in result.attachments)
                    size += len(result.markdown) + sum(len(a.content) for a in result.attachments)
                    limits.check_size(size, limits.UNPACKED_BYTES, "unpacked, it")
                    if page:  # Its id outlasts the export's name and the page's place.
                        result = replace(result, key=f"notion:{page[1]}", names=(key,))
                yield result
