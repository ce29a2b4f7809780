"""Splits a mailbox into its mails, one at a time, so that it may be of any size."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import replace
from io import TextIOWrapper
from typing import BinaryIO

from mkdocs_knowledge.convert import limits
from mkdocs_knowledge.convert.document import LineError, SourceDocument

# With its time, because not every program escapes a sentence that starts with "From".
_SEPARATOR = re.compile(rb"From \S* .*\d\d?:\d\d.*\d{4}|From -?\s*$")
_ESCAPED = re.compile(rb">+From ")


def messages(file: BinaryIO, mailbox: SourceDocument) -> Iterator[SourceDocument]:
    """Yield each mail, with the line on which it starts in its `place`.

    The standard library's reader opens the file for writing, and splits at every `From `.
    """
    content, start = bytearray(), 0
    for number, line in enumerate(_lines(file), 1):
        line = line.removeprefix(BOM_UTF8) if number == 1 else line
        if line.startswith(b"From ") and _SEPARATOR.match(line[:1000]):
            yield from _message(mailbox, content, start)
            content, start = bytearray(), number
        elif not start and line.strip():
            cause = "a mailbox starts with a `From` line, and this does not"
            raise LineError(number, cause, "Export it again, or name a single mail `.eml`")
        elif len(content) <= limits.FILE_BYTES:
            content += line[1:] if _ESCAPED.match(line) else line
    yield from _message(mailbox, content, start) if start else [mailbox]  # An empty one.


def _lines(file: BinaryIO) -> Iterator[bytes]:
    """Yield the lines, whatever their line ends. Latin-1 leaves every byte as it is."""
    with TextIOWrapper(file, "latin-1", newline="") as text:
        while line := text.readline(limits.FILE_BYTES):
            yield line.encode("latin-1")


def _message(mailbox: SourceDocument, content: bytearray, line: int) -> Iterator[SourceDocument]:
    if line:
        yield replace(mailbox, place=f"{mailbox.place}:{line}", content=bytes(content.rstrip()))
