"""Bytes to text, and edits of that text back to bytes."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from mkdocs_knowledge.text.edits import Edit, apply_edits

_LINE_END = re.compile(r"\r\n?|\n")
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",  # Before UTF-16's, with which it starts.
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_WESTERN = "cp1252"
# Each keeps ASCII as it is, so a wrong guess hides no privacy marker and no comment.
_LEGACY = (
    "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 koi8_r iso8859_2 "
    "gb18030 big5 cp932 euc_jp cp949"
).split()
_CUT_OFF = (b"\xc3", b"\xe2\x80", b"\xf0\x9f")
# Other scripts, read as Windows-1252, give runs of accents, signs within words, or unused bytes.
_NOT_WESTERN = re.compile(
    r"[À-ÿ]{3}|[¡-ÿ]{4}|[^\W\d][¡-©¬¯±³¶¸¹¼-¿÷][^\W\d]|[ƒ†‡ˆ‰‹˜][^\0-\x7f]|\ufffd"
)


class Decoded(NamedTuple):
    text: str
    encoding: str
    """Python's name for it, such as `utf-8` or `cp1251`."""

    @property
    def is_unicode(self) -> bool:
        return self.encoding.startswith("utf")


class LegacyText(str):
    """Text that was not stored as Unicode, with the encoding that it was read as."""

    encoding = ""

    @classmethod
    def of(cls, read: Decoded) -> "LegacyText":
        text = cls(read.text)
        text.encoding = read.encoding
        return text


class UneditableError(Exception):
    """A file cannot be changed as asked without harm. The message says why, and what to do."""


def decode(data: bytes) -> str:
    """Return the text of Unicode or of a legacy encoding, with `\\n` for every line end."""
    return decode_with_encoding(data).text


def decode_with_encoding(data: bytes) -> Decoded:
    """Return what `decode` does, with the encoding that the bytes were read as."""
    text, encoding = _as_stored(data)
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), encoding)


def edit_bytes(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Make edits of `decode(data)`, and keep the encoding, its mark and every line end."""
    stored, encoding = _as_stored(data)
    encoded = stored.encode(encoding, errors="replace")
    byte_order_mark = _byte_order_mark(data)
    if data != byte_order_mark + encoded:
        raise UneditableError("its encoding is damaged or unknown. Save it as UTF-8")
    try:
        return byte_order_mark + apply_edits(stored, _in_stored(stored, edits)).encode(encoding)
    except UnicodeEncodeError as error:
        cause = f"its encoding, {encoding}, has no `{error.object[error.start]}`"
        raise UneditableError(f"{cause}. Save it as UTF-8") from None


def _byte_order_mark(data: bytes) -> bytes:
    return next(filter(data.startswith, _BYTE_ORDER_MARKS), b"")


def _as_stored(data: bytes) -> tuple[str, str]:
    mark = _byte_order_mark(data)
    encoding = _BYTE_ORDER_MARKS.get(mark, "utf-8")
    text = data[len(mark) :].decode(encoding, errors="replace")
    if mark or "\ufffd" not in text or _is_mostly_utf8(data, text):
        return text, encoding
    encoding = _legacy_encoding(data)
    return data.decode(encoding, errors="replace"), encoding


def _is_mostly_utf8(data: bytes, text: str) -> bool:
    """Legacy text forms a valid sequence only by chance, so a few damaged ones are outweighed."""
    damaged = text.count("\ufffd") - data.count("\ufffd".encode())
    sound = len(text) - len(text.encode("ascii", errors="ignore")) - damaged
    return sound + data.endswith(_CUT_OFF) >= 2 * damaged - 1


def _legacy_encoding(data: bytes) -> str:
    """Statistics say little about a few accents, so text that reads as Western is taken as such."""
    from charset_normalizer import from_bytes  # Slow to import, and seldom needed.

    if not _NOT_WESTERN.search(data.decode(_WESTERN, errors="replace")):
        return _WESTERN
    # It samples what it is given, and lines of ASCII would tell it nothing.
    telling = b"\n".join(line for line in data.splitlines() if not line.isascii())
    best = from_bytes(telling, cp_isolation=_LEGACY, preemptive_behaviour=False).best()
    return best.encoding if best and _WESTERN not in best.could_be_from_charset else _WESTERN


def _in_stored(stored: str, edits: Iterable[Edit]) -> list[Edit]:
    pairs = [pair.start() - count for count, pair in enumerate(re.finditer("\r\n", stored))]
    line_end = first[0] if (first := _LINE_END.search(stored)) else "\n"

    def offset(position: int) -> int:
        return position + bisect_left(pairs, position)

    return [Edit(offset(e.start), offset(e.end), e.text.replace("\n", line_end)) for e in edits]
