"""Converts slides, spreadsheets, e-books, OpenDocument, RTF and Word's old format with anydoc."""

import re
from collections.abc import Iterator
from mimetypes import guess_extension

import anydoc

from mkdocs_knowledge.convert import limits
from mkdocs_knowledge.convert.archive import ZipArchive
from mkdocs_knowledge.convert.attachments import AttachmentSet
from mkdocs_knowledge.convert.document import SourceDocument, decode_declared
from mkdocs_knowledge.convert.formats import DAMAGED
from mkdocs_knowledge.convert.items import Item, SourceError
from mkdocs_knowledge.convert.markdown import first_heading
from mkdocs_knowledge.paths import suffix
from mkdocs_knowledge.text import escaping

_LOCKED = "it is protected by a password", "Save a copy without one"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_ANCHOR = re.compile(r'(?<!\\)<a id="[^"]*"></a>')


def read(document: SourceDocument) -> Iterator[Item]:
    content, attachments = document.content, AttachmentSet()
    kind = anydoc.format_from_bytes(content)
    if content.startswith(b"PK\3\4"):
        ZipArchive(content)  # It checks our limits.
    elif not kind and suffix(document.name) in ("csv", "tsv"):
        content, kind = decode_declared(content, document.charset).encode(), "csv"
    try:
        # With any other `ocr`, the library would upload a scan.
        text = _ANCHOR.sub("", anydoc.to_markdown_bytes(content, kind, ocr="reject")).strip()
    except anydoc.EncryptedError:
        raise SourceError(*_LOCKED) from None
    except anydoc.ResourceLimitError as error:
        raise SourceError(f"it is too large ({error.limit})", "Split it into parts") from None
    except anydoc.ConvertError:
        raise SourceError(*(_LOCKED if _ENCRYPTED in content else DAMAGED)) from None
    limits.check_size(len(text), limits.TEXT_BYTES, "its text")
    for asset in anydoc.to_document(content, kind).assets if kind != "csv" else ():
        name = asset.origin_part
        ending = "" if suffix(name) else guess_extension(asset.media_type) or ""
        attachments.add(name + ending, asset.data)
    if not (markdown := escaping.blocks(text, attachments.section(text))):
        raise SourceError("it has no text", "Remove it, or save it again")
    yield Item(
        document.key,
        first_heading(text) or document.stem,
        markdown,
        attachments=attachments.all(),
        encoding=document.guessed_encoding() if kind == "csv" else "",
    )
