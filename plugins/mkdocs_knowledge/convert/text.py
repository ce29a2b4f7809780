"""Converts plain text."""

from collections.abc import Iterator

from mkdocs_knowledge.convert import whatsapp
from mkdocs_knowledge.convert.document import SourceDocument, decode_declared
from mkdocs_knowledge.convert.items import Item, SourceError
from mkdocs_knowledge.text import escaping

_NO_CHAT = (
    "its lines could not be read as a chat's messages, so it is imported as plain text",
    "If it is a chat, export it again with the phone's language set to English",
)


def read(document: SourceDocument) -> Iterator[Item]:
    markdown = escaping.plain(decode_declared(document.content, document.charset))
    if not markdown:
        raise SourceError("it is empty", "Remove it, or save it again")
    warning = _NO_CHAT if whatsapp.is_named_so(document.name) else None
    encoding = document.guessed_encoding()
    yield Item(document.key, document.stem, markdown, encoding=encoding, warning=warning)
