"""Converts plain text."""

from collections.abc import Iterator

from mkdocs_knowledge.convert.document import SourceDocument, decode_declared
from mkdocs_knowledge.convert.items import Item, SourceError
from mkdocs_knowledge.text import escaping


def read(document: SourceDocument) -> Iterator[Item]:
    markdown = escaping.plain(decode_declared(document.content, document.charset))
    if not markdown:
        raise SourceError("it is empty", "Remove it, or save it again")
    yield Item(document.key, document.stem, markdown, encoding=document.guessed_encoding())
