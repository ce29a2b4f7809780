"""Bytes to text, where a mail, a server or a page may declare their encoding."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress

from mkdocs_knowledge.ingest.items import SourceError
from mkdocs_knowledge.ingest.outcomes import problem
from mkdocs_knowledge.ingest.sources import limits
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.text.encoding import decode, decode_with_encoding


def decode_declared(content: bytes, charset: str | None) -> str:
    """Return the text. `charset` counts only if the bytes fit it and have no byte order mark."""
    limits.check_size(len(content), limits.TEXT_BYTES, "its text")
    # As in a browser: what is labelled Latin-1 has Windows' quotation marks and euro sign.
    declared = "windows-1252" if (charset or "").lower() in ("iso-8859-1", "latin1") else charset
    if declared and not content.startswith((BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE)):
        with suppress(LookupError, ValueError):
            content = content.decode(declared).encode()
    if "\0" in (text := decode(content)).rstrip("\0"):
        raise SourceError("it holds NUL bytes, so it is not text", "Save it as UTF-8")
    return text


def guessed_encoding(content: bytes) -> str:
    """Return the encoding that undeclared text is read as, or nothing if it is Unicode."""
    if content.isascii():
        return ""
    read = decode_with_encoding(content)
    return "" if read.is_unicode else read.encoding


def encoding_warning(place: str, encoding: str) -> Problem:
    cause = f"it is not Unicode, and was read in the encoding {encoding}"
    return problem(place, cause, "If its text is garbled, save it as UTF-8")
