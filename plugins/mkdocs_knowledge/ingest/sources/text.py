"""Plain text."""

from collections.abc import Iterator

from mkdocs_knowledge.ingest.items import Item, SourceError
from mkdocs_knowledge.ingest.sources import escaping
from mkdocs_knowledge.ingest.sources.charsets import decode_declared
from mkdocs_knowledge.ingest.sources.document import Document


def read(document: Document) -> Iterator[Item]:
    markdown = escaping.plain(decode_declared(document.content, document.charset))
    if not markdown:
        raise SourceError("it is empty", "Remove it, or save it again")
    yield Item(document.key, document.stem, markdown, encoding=document.guessed_encoding())
