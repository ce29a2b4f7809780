"""Removes the location from photos and videos, without re-encoding them.

Metadata is found by its signatures and overwritten where it lies. That keeps every offset valid,
and reaches thumbnails, secondary images and the clips of motion photos too.
"""

import re
import shutil
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from mmap import ACCESS_COPY, mmap
from pathlib import Path

_Buffer = bytearray | mmap

_PNG = b"\x89PNG\r\n\x1a\n"
_PHOTO = re.compile(
    rb"\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP|GIF8[79]a|\0\0\0\x0c(?:JXL |jP  )", re.DOTALL
)
_BOXES = re.compile(rb"....ftyp|\0...(?:moov|mdat|wide|free)", re.DOTALL)  # HEIC, AVIF, MP4, MOV
_PLACE = (
    rb"(?i:Gps\w*+|\w*(?:Latitude|Longt?itude|Altitude)|City|State|ProvinceState|Country\w*+"
    rb"|(?:Sub)?location\w*+)"
)
_PLACE_KEY = re.compile(rb"(?:.*:)?" + _PLACE)
# The last two hold whole images, in Base64, which can have a location of their own.
_XMP_FIELD = re.compile(rb"[<\s]([\w.-]++:%s|xmpGImg:image|GImage:Data)(?![\w.:-])" % _PLACE)
_XMP_VALUE = re.compile(rb"""\s*+=\s*+(?:"[^"]*+"|'[^']*+')""")
_XMP_TAG_END = re.compile(rb"[^<>]*+>")
_XMP_TEXT = re.compile(rb"[^<\xff]*+")
_XMP_SEGMENT = re.compile(rb"\xff\xe1(..)http://ns.adobe.com/xmp/extension/\0.{40}", re.DOTALL)
_IPTC_PLACES = frozenset((26, 27, 90, 92, 95, 100, 101))
_MAKER_NOTE_TAG = 0x927C
_GPS_TAG, _IPTC_TAG, _DIRECTORY_TAGS = 0x8825, 0x83BB, (0x8769, 0x014A)
_TYPE_SIZES = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4, 16: 8, 17: 8, 18: 8}
_LONGEST_TEXT = 16_000_000


def without_location(file: Path | bytes) -> Path | bytes:
    """Return a file's bytes without its location, or the argument itself if it has none."""
    if isinstance(file, bytes):
        return bytes(cleaned) if (cleaned := _cleaned(bytearray(file))) else file
    if not file.stat().st_size:
        return file
    with file.open("rb") as stream, mmap(stream.fileno(), 0, access=ACCESS_COPY) as data:
        return bytes(cleaned) if (cleaned := _cleaned(data)) else file


def copy_without_location(source: Path, target: Path) -> None:
    """Copy any file. A video's frames are not read into memory."""
    shutil.copyfile(source, target)
    if not target.stat().st_size:
        return
    with target.open("r+b") as stream:
        with mmap(stream.fileno(), 0) as data:
            cleaned = _cleaned(data)
        if isinstance(cleaned, bytearray):  # It could not be changed in place.
            stream.write(cleaned)
            stream.truncate()


def _cleaned(data: _Buffer) -> _Buffer | None:
    if data[:8] == _PNG:
        return _cleaned_png(data)
    if _PHOTO.match(data):
        return data if _clean(data) else None
    if not _BOXES.match(data):
        return None
    boxes = list(_boxes(data, 0, len(data)))
    if any(kind == b"meta" for kind, _, _ in boxes):  # It lists still images.
        return data if _clean(data) else None
    changes = [_clean_part(data, start, end) for kind, start, end in boxes if kind != b"mdat"]
    return data if any(changes) else None


def _clean(data: _Buffer) -> bool:
    """Overwrite the location in every kind of metadata, and return whether there was one."""
    blanks = _Blanks(data)
    blanks.exif()
    blanks.photoshop()
    blanks.movies()
    return blanks.apply() | _clean_extended_xmp(data) | _clean_xmp(data)


def _clean_part(data: _Buffer, start: int, end: int) -> bool:
    if changed := _clean(part := bytearray(data[start:end])):
        data[start:end] = part
    return changed


def _occurrences(data: _Buffer, signature: bytes) -> Iterator[int]:
    position = -1
    while (position := data.find(signature, position + 1)) >= 0:
        yield position


def _boxes(data: _Buffer, start: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    while start + 8 <= end:
        size, kind = struct.unpack_from(">I4s", data, start)
        size = int.from_bytes(data[start + 8 : start + 16]) if size == 1 else size or end - start
        if size < 8:
            return
        yield kind, start, min(start + size, end)
        start += size


class _Blanks:
    """Collects what to overwrite. No record is read twice, so loops and overlaps cost nothing."""

    def __init__(self, data: _Buffer) -> None:
        self._data = data
        self._spans: list[tuple[int, int]] = []
        self._freed: list[int] = []
        self._seen: set[int] = set()

    def apply(self) -> bool:
        position, changed = 0, False
        for start, end in sorted(self._spans):
            old = self._data[max(start, position) : end]
            self._data[max(start, position) : end] = bytes(len(old))
            position, changed = max(position, end), changed or any(old)
        for start in self._freed:
            self._data[start + 4 : start + 8] = b"free"
        return changed

    def exif(self) -> None:
        for signature in (b"II*\0", b"MM\0*", b"II+\0\x08\0\0\0", b"MM\0+\0\x08\0\0"):
            for base in _occurrences(self._data, signature):
                self._tiff(base, "<" if signature.startswith(b"I") else ">", len(signature))

    def photoshop(self) -> None:
        for start in _occurrences(self._data, b"8BIM\x04\x04"):
            name_length = int.from_bytes(self._data[start + 6 : start + 7])
            self._iptc(start + 12 + name_length // 2 * 2)
        self._iptc(0)

    def movies(self) -> None:
        for position in _occurrences(self._data, b"moov"):
            if position >= 4:
                size = int.from_bytes(self._data[position - 4 : position])
                end = min(position - 4 + size, len(self._data))
                self._movie(position + 4, end)

    def _is_new(self, position: int) -> bool:
        is_new = position not in self._seen
        self._seen.add(position)
        return is_new

    def _tiff(self, base: int, order: str, word_size: int) -> None:
        word = struct.Struct(order + ("I" if word_size == 4 else "Q"))
        counter = struct.Struct(order + ("H" if word_size == 4 else "Q"))
        entry = struct.Struct(f"{order}HH2{word.format[1]}")
        pointers = [(base + word_size, False)]
        while pointers:
            pointer, is_gps = pointers.pop()
            with suppress(struct.error, OverflowError):
                start = base + word.unpack_from(self._data, pointer)[0]
                if start < base + 2 * word_size or not self._is_new(start):
                    continue
                first = start + counter.size
                end = first + entry.size * counter.unpack_from(self._data, start)[0]
                for position in takewhile(self._is_new, range(first, end, entry.size)):
                    tag, kind, count, value = entry.unpack_from(self._data, position)
                    if not 0 < kind <= 18 or (is_gps and tag > 0xFF):
                        continue
                    size, inline = count * _TYPE_SIZES.get(kind, 1), position + 4 + word_size
                    if is_gps:
                        self._spans += [(start, first), (position, position + entry.size)]
                        if word_size < size < 0x10000:
                            self._spans.append((base + value, base + value + size))
                    elif tag in (_IPTC_TAG, _MAKER_NOTE_TAG):
                        self._block(tag, base, value, size if size > word_size else 0)
                    elif tag in (_GPS_TAG, *_DIRECTORY_TAGS):
                        pointers.append((inline if count == 1 else base + value, tag == _GPS_TAG))
                if not is_gps:
                    pointers.append((end, False))

    def _block(self, tag: int, base: int, offset: int, size: int) -> None:
        """Some cameras name the place in their own notes. A raw file, at base 0, needs those."""
        if tag == _IPTC_TAG:
            self._iptc(base + offset)
        elif base and 0 < size < 0x10000:
            self._spans.append((base + offset, base + offset + size))

    def _iptc(self, position: int) -> None:
        while len(head := self._data[position : position + 5]) == 5 and head[0] == 0x1C:
            if not self._is_new(position):
                return
            end = position + 5 + int.from_bytes(head[3:])
            if head[1] == 2 and head[2] in _IPTC_PLACES:
                self._spans.append((position + 5, end))
            position = end

    def _movie(self, start: int, end: int) -> None:
        places, pending = {b"\xa9xyz", b"loci"}, [(start, end, frozenset[bytes]())]
        while pending:
            start, end, numbers = pending.pop()
            for kind, first, last in _boxes(self._data, start, end):
                if not self._is_new(first):
                    break
                if kind in places or kind in numbers:
                    self._spans.append((first + 8, last))
                    self._freed.append(first)
                elif kind == b"keys":  # Apple's items go by their number in this list.
                    keys = enumerate(_boxes(self._data, first + 16, last), 1)
                    numbers = frozenset(
                        number.to_bytes(4)
                        for number, (_, begin, stop) in keys
                        if self._data.find(b"location", begin, stop) >= 0
                    )
                elif kind in (b"trak", b"udta", b"meta", b"ilst"):
                    has_version = not any(self._data[first + 8 : first + 12])
                    pending.append((first + 8 + 4 * has_version, last, numbers))


def _clean_xmp(data: _Buffer) -> bool:
    changed, end = False, 0
    while (start := data.find(b"<rdf:RDF", end)) >= 0:
        end = data.find(b"\0", start)  # XML holds none, so a packet that is cut off ends here.
        end = len(data) if end < 0 else end
        changed |= _clean_xml(data, start, end)
    return changed


def _clean_xml(data: _Buffer, position: int, end: int) -> bool:
    changed, is_whole = False, True
    while field := _XMP_FIELD.search(data, position, end):
        is_element, name = field[0].startswith(b"<"), bytes(field[1])
        position = field.end()
        if not (rest := (_XMP_TAG_END if is_element else _XMP_VALUE).match(data, position, end)):
            continue
        position = rest.end()
        if is_element and not rest[0].endswith(b"/>"):
            closer = re.compile(rb"</%s\s*+>" % re.escape(name))
            closing = closer.search(data, position, end) if is_whole else None
            is_whole = bool(closing)
            position = (closing or next(_XMP_TEXT.finditer(data, position, end))).end()
        data[field.start() : position] = b" " * (position - field.start())
        changed = True
    return changed


def _clean_extended_xmp(data: _Buffer) -> bool:
    """Clean the XMP that a JPEG splits over several segments, and leave their headers intact."""
    spans, position = [], 0
    while segment := _XMP_SEGMENT.search(data, position):
        position = max(segment.end(), segment.start() + 2 + int.from_bytes(segment[1]))
        spans.append((segment.end(), min(position, len(data))))
    joined = bytearray().join(data[start:end] for start, end in spans)
    if changed := _clean_xmp(joined):
        for start, end in spans:
            data[start:end] = joined[: end - start]
            del joined[: end - start]
    return changed


def _cleaned_png(data: _Buffer) -> bytearray | None:
    """Return a PNG rebuilt without a location, as its chunks have checksums and compression."""
    cleaned, position, copied = bytearray(), len(_PNG), 0
    while position + 8 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, position)
        start, position = position, position + size + 12
        if kind in (b"eXIf", b"exIf", b"tEXt", b"zTXt", b"iTXt"):
            chunk = _cleaned_chunk(kind, bytearray(data[start + 8 : position - 4]))
            if chunk is not None:
                cleaned += data[copied:start] + chunk
                copied = position
    return cleaned + data[copied:] if copied else None


def _cleaned_chunk(kind: bytes, body: bytearray) -> bytes | None:
    """Return what replaces a chunk, or None if it stays. Text that cannot be read is dropped."""
    if kind.lower() == b"exif":
        return _chunk(kind, body) if _clean(body) else None
    key, _, text = body.partition(b"\0")
    if _PLACE_KEY.fullmatch(key[:80]):
        return b""
    is_compressed = kind == b"zTXt" or (kind == b"iTXt" and text[:1] == b"\1")
    text = text[2:].split(b"\0", 2)[-1] if kind == b"iTXt" else text[kind == b"zTXt" :]
    try:
        if is_compressed:
            text = bytearray(zlib.decompressobj().decompress(text, _LONGEST_TEXT))
        if key.startswith(b"Raw profile type"):  # ImageMagick's: a name, a length, hexadecimals.
            *head, digits = text.split(b"\n", 3)
            changed = _clean(profile := bytearray.fromhex("".join(digits.decode().split())))
            text = bytearray(b"\n").join([*head, profile.hex("\n", -36).encode(), b""])
        else:
            changed = _clean_xmp(text)
    except (zlib.error, ValueError):
        return b""
    if len(text) >= _LONGEST_TEXT:
        return b""
    return _chunk(b"iTXt", key + b"\0\1\0\0\0" + zlib.compress(text)) if changed else None


def _chunk(kind: bytes, body: bytearray) -> bytes:
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)
