"""Bytes to text, where a mail, a server or a page declares its encoding."""

from bs4 import UnicodeDammit

from mkdocs_knowledge.ingest.items import SourceError
from mkdocs_knowledge.ingest.sources import limits


def decode_declared(content: bytes, charset: str | None) -> str:
    limits.check_size(len(content), limits.TEXT_BYTES, "its text")
    if not content:
        return ""
    # As in a browser: what is labelled Latin-1 has Windows' quotation marks and euro sign.
    declared = "windows-1252" if (charset or "").lower() in ("iso-8859-1", "latin1") else charset
    encodings = [*filter(None, [declared]), "utf-8", "windows-1252"]
    text = UnicodeDammit(content, user_encodings=encodings).unicode_markup or ""
    if "\0" in text.rstrip("\0"):
        raise SourceError("it holds NUL bytes, so it is not text", "Save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")
