"""Converts a ZIP archive that is an export from Slack or WhatsApp."""

from collections.abc import Iterator
from dataclasses import replace

from mkdocs_knowledge.convert import slack, whatsapp
from mkdocs_knowledge.convert.archive import ZipArchive
from mkdocs_knowledge.convert.discovery import SLACK_INDEX
from mkdocs_knowledge.convert.document import SourceDocument
from mkdocs_knowledge.convert.formats import HEAD_BYTES, Format, detect
from mkdocs_knowledge.convert.items import Failure, Item, SourceError
from mkdocs_knowledge.paths import name_of, suffix


def read(document: SourceDocument) -> Iterator[Item | Failure]:
    archive = ZipArchive(document.content)
    if indexes := [name for name in archive.sizes if name_of(name) == SLACK_INDEX]:
        yield from slack.read_archive(document, archive, min(indexes, key=len))
        return
    for name in (name for name in archive.sizes if suffix(name) == "txt"):
        content = archive.read(name)
        if detect(name, content[:HEAD_BYTES]) is Format.WHATSAPP:
            named = document.name if name_of(name) == whatsapp.UNNAMED else name_of(name)
            yield from whatsapp.read(replace(document, name=named, content=content), archive)
            return
    cause = "the archive is not an export from Slack or WhatsApp"
    raise SourceError(cause, "Unpack it, and import its files")
