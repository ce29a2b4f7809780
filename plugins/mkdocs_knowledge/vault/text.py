"""Bytes to text, and edits of that text back to bytes."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

_LINE_END = re.compile(r"\r\n?|\n")


class Edit(NamedTuple):
    start: int
    end: int
    text: str = ""


class UneditableError(Exception):
    """A file cannot be changed as asked without harm. The message says why, and what to do."""


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, with any line ends."""
    return _as_stored(data)[0].replace("\r\n", "\n").replace("\r", "\n")


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """An edit that lies within another goes with it."""
    parts, position = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if edit.start >= position:
            parts += [text[position : edit.start], edit.text]
        position = max(position, edit.end)
    return "".join(parts) + text[position:]


def edit_bytes(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Make edits of `decode(data)`, and keep the encoding, its mark and every line end."""
    stored, encoding = _as_stored(data)
    encoded = stored.encode(encoding, errors="replace")
    if not data.endswith(encoded):
        raise UneditableError("its encoding is damaged or unknown. Save it as UTF-8")
    byte_order_mark = data[: len(data) - len(encoded)]
    try:
        return byte_order_mark + apply_edits(stored, _in_stored(stored, edits)).encode(encoding)
    except UnicodeEncodeError as error:
        cause = f"its encoding, {encoding}, has no `{error.object[error.start]}`"
        raise UneditableError(f"{cause}. Save it as UTF-8") from None


def _as_stored(data: bytes) -> tuple[str, str]:
    from bs4 import UnicodeDammit  # Slow to import, and a command may have nothing to read.

    if not data:
        return "", "utf-8"  # The library would log that it could not decode this.
    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return read.unicode_markup or "", read.original_encoding or "utf-8"


def _in_stored(stored: str, edits: Iterable[Edit]) -> list[Edit]:
    pairs = [pair.start() - count for count, pair in enumerate(re.finditer("\r\n", stored))]
    line_end = first[0] if (first := _LINE_END.search(stored)) else "\n"

    def offset(position: int) -> int:
        return position + bisect_left(pairs, position)

    return [Edit(offset(e.start), offset(e.end), e.text.replace("\n", line_end)) for e in edits]
