"""Makes small files of each format, and shows Markdown as the wiki would."""

import struct
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from selectolax.lexbor import LexborHTMLParser

from mkdocs_knowledge.convert.items import Item, SourceError
from mkdocs_knowledge.ingest.items import Run
from mkdocs_knowledge.ingest.sources.files import FileReader
from mkdocs_knowledge.ingest.sources.registry import source_type
from mkdocs_knowledge.markup.engines import ObsidianEngine
from mkdocs_knowledge.markup.parser import parse
from mkdocs_knowledge.markup.parts import to_marked_html


def no_ocr(_image):
    raise SourceError("there is no OCR", "Install it")


def read_file(path, ocr):
    return FileReader(ocr, {}).read(path, str(path.absolute()), str(path))


def run(kind, params, stored=(), folder=Path()):
    """One run of a source, after the items of an earlier one were stored."""
    versions = {item.key: item.version for item in stored if isinstance(item, Item)}
    return list(source_type(kind)(params).items(Run(folder, versions, no_ocr)))


def kinds(results):
    return [type(result).__name__ for result in results]


def shown(markdown):
    return LexborHTMLParser(to_marked_html(parse(markdown, ObsidianEngine()).parts)).body


def picture(text="", mode="RGB", paper="white"):
    image = Image.new(mode, (900, 140) if text else (8, 8), paper)
    ImageDraw.Draw(image).text((20, 40), text, "black", ImageFont.load_default(48))
    return image


def saved(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


_END, _NONE = 0xFFFFFFFE, 0xFFFFFFFF


def msg(properties, recipients=(), attachments=()):
    """An Outlook mail. Properties are text, bytes or integers, by their MAPI numbers."""
    counts = (len(recipients), len(attachments))
    root = _storage({0x340D: 0x40000, **properties}, struct.pack("<8x4I8x", *counts, *counts))
    for name, members in (("recip", recipients), ("attach", attachments)):
        for number, member in enumerate(members):
            root[f"__{name}_version1.0_#{number:08X}"] = _storage(member, bytes(8))
    return _compound_file(root)


def _storage(properties, table):
    streams = {}
    for number, value in properties.items():
        if isinstance(value, int):
            table += struct.pack("<HHIQ", 0x40 if value >> 32 else 0x03, number, 0, value)
            continue
        kind, data = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
        table += struct.pack("<HHIQ", kind, number, 0, len(data))
        streams[f"__substg1.0_{number:04X}{kind:04X}"] = data
    return {**streams, "__properties_version1.0": table}


def _compound_file(root):
    """Each stream is under 4 KB, and so lies in the stream of 64-byte sectors."""
    entries, small, small_table = [], bytearray(), []

    def add(name, content, sibling):
        child, start, size = _NONE, _END, 0
        if isinstance(content, dict):
            for member in content.items():
                child = add(*member, child)
        elif content:
            start, size = _append(content, small, small_table, 64), len(content)
        entries.append([name, 1 if isinstance(content, dict) else 2, sibling, child, start, size])
        return len(entries)

    add("Root Entry", root, _NONE)
    entries.insert(0, entries.pop())
    sectors, table = bytearray(512), [0xFFFFFFFD]
    entries[0][1], entries[0][4:] = 5, [_append(small, sectors, table, 512), len(small)]
    small_start = _append(_numbers(small_table), sectors, table, 512)
    directory = _append(b"".join(_entry(*each) for each in entries), sectors, table, 512)
    sectors[:512] = _numbers(table).ljust(512, b"\xff")
    places = (0, 1, directory, 0, 4096, small_start, directory - small_start, _END, 0, 0)
    header = struct.pack(
        "<8s16x5H6x10I", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6, *places
    )
    return header.ljust(512, b"\xff") + sectors


def _append(data, sectors, table, size):
    start, count = len(table), -(-len(data) // size)
    table += [*range(start + 1, start + count), _END]
    sectors += data.ljust(count * size, b"\0")
    return start


def _numbers(numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _entry(name, kind, sibling, child, start, size):
    wide = f"{name}\0".encode("utf-16-le")
    return struct.pack(
        "<64sHBB3I36xIQ", wide, len(wide), kind, 1, _NONE, sibling, child, start, size
    )
