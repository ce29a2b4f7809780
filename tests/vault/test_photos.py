"""A photo or a video loses its location, and nothing else."""

import random
import struct
from io import BytesIO

import pytest
from PIL import Image, ImageCms, IptcImagePlugin, PngImagePlugin

from mkdocs_knowledge.vault.photos import copy_without_location, without_location

GPS, ORIENTATION = 0x8825, 0x0112
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
XMP = (
    b'<x:xmpmeta><rdf:RDF><rdf:Description exif:GPSLatitude="HUSH" xmp:Rating="5" '
    b"drone-dji:GpsLongtitude = 'HUSH'><photoshop:City>HUSH</photoshop:City>"
    b'<Iptc4xmpExt:LocationShown><rdf:Bag><rdf:li a:Name="HUSH"/></rdf:Bag>'
    b"</Iptc4xmpExt:LocationShown></rdf:Description></rdf:RDF></x:xmpmeta>"
)
IPTC = b"\x1c\x02\x05\0\4Kiln\x1c\x02\x5a\0\4HUSH"


def exif(endian="<"):
    tags = Image.Exif()
    tags.endian = endian
    tags[ORIENTATION] = 6
    tags[GPS] = {1: "N", 2: (52.0, 31.0, 7777.0), 18: "HUSH-84"}
    return tags.tobytes()


def photo(kind="JPEG", **options):
    Image.linear_gradient("L").convert("RGB").resize((16, 8)).save(
        out := BytesIO(), kind, **options
    )
    return out.getvalue()


def opened(data):
    return Image.open(BytesIO(data))


def with_segments(marker, *bodies):
    segments = (bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body for body in bodies)
    return photo()[:2] + b"".join(segments) + photo()[2:]


def box(kind, *parts):
    return (8 + sum(map(len, parts))).to_bytes(4) + kind + b"".join(parts)


def video():
    names = (b"com.apple.quicktime.make", b"com.apple.quicktime.location.ISO6709")
    keys = box(b"keys", struct.pack(">II", 0, 2), *(box(b"mdta", name) for name in names))
    items = box(b"\0\0\0\1", box(b"data", b"Maker")), box(b"\0\0\0\2", box(b"data", b"HUSH"))
    meta = box(b"meta", box(b"hdlr", bytes(24)), keys, box(b"ilst", *items))
    moov = box(b"moov", box(b"udta", box(b"\xa9xyz", b"HUSH"), box(b"XMP_", XMP)), meta)
    return box(b"ftyp", b"qt  ") + box(b"mdat", b"frames") + moov


@pytest.mark.parametrize("endian", "<>")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_only_the_location_goes(kind, endian, tmp_path):
    before = photo(kind, exif=exif(endian), icc_profile=PROFILE, xmp=XMP)
    (file := tmp_path / "no-suffix").write_bytes(before)
    after = without_location(file)
    assert opened(before).getexif().get_ifd(GPS)
    assert not opened(after).getexif().get_ifd(GPS)
    assert not any(trace in after for trace in (b"HUSH", b"\x61\x1e\0\0", b"\0\0\x1e\x61"))
    assert opened(after).getexif()[ORIENTATION] == 6
    assert opened(after).info["icc_profile"] == PROFILE
    assert opened(after).tobytes() == opened(before).tobytes()
    assert (b'xmp:Rating="5"' in after) == (b"Rating" in before)
    assert file.read_bytes() == before
    assert without_location(after) is after


@pytest.mark.parametrize("data", [b"", b"notes " + XMP, photo(), photo("PNG"), photo("TIFF")])
def test_a_file_without_a_location_is_returned_as_it_is(data, tmp_path):
    (file := tmp_path / "a.jpg").write_bytes(data)
    assert without_location(file) is file


@pytest.mark.parametrize("compressed", [False, True])
def test_the_text_of_a_png(compressed):
    info = PngImagePlugin.PngInfo()
    info.add_itxt("XML:com.adobe.xmp", XMP.decode(), zip=compressed)
    info.add_text("exif:GPSLatitude", "HUSH", zip=compressed)
    for name, profile in (("exif", exif()), ("iptc", IPTC)):
        text = f"\n{name}\n{len(profile):8}\n{profile.hex()}\n"
        info.add_text(f"Raw profile type {name}", text, zip=compressed)
    after = opened(without_location(photo("PNG", pnginfo=info)))
    assert "HUSH" not in str(after.text)
    assert b"HUSH".hex() not in "".join("".join(after.text.values()).split())
    assert "Rating" in str(after.text)
    assert after.getexif()[ORIENTATION] == 6


def test_iptc():
    resource = b"Photoshop 3.0\08BIM\4\4\0\0" + len(IPTC).to_bytes(4) + IPTC
    after = without_location(with_segments(0xED, resource))
    assert b"HUSH" not in after
    assert IptcImagePlugin.getiptcinfo(opened(after))[2, 5] == b"Kiln"


def test_xmp_that_is_split_within_a_field():
    head, cut = b"http://ns.adobe.com/xmp/extension/\0" + bytes(40), XMP.index(b"HUSH")
    after = without_location(with_segments(0xE1, head + XMP[:cut], head + XMP[cut:]))
    assert b"HUSH" not in after
    assert opened(after).tobytes() == opened(photo()).tobytes()


def test_what_follows_the_image():
    before = photo() + photo(exif=exif()) + video()
    after = without_location(before)
    assert b"HUSH" not in after
    assert after.startswith(photo())
    assert len(after) == len(before)


def test_a_video(tmp_path):
    (file := tmp_path / "a.mov").write_bytes(video())
    original, file = file, file.with_name("copy")
    copy_without_location(original, file)
    assert (after := file.read_bytes()) == without_location(video())
    assert b"HUSH" not in after
    assert all(after.index(kept) == video().index(kept) for kept in (b"frames", b"Maker"))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "AVIF"])
def test_damaged_metadata_raises_nothing(kind):
    chance, whole = random.Random(1), photo(kind, exif=exif(), xmp=XMP) + video()
    for _ in range(300):
        data = bytearray(whole[: chance.randrange(20, len(whole) * 2)])
        for _ in range(20):
            data[chance.randrange(12, len(data))] = chance.choice([0, 1, 8, 255])
        assert len(without_location(bytes(data))) == len(data) or kind == "PNG"


def test_a_camera_s_own_notes_are_blanked(tmp_path):
    tags = Image.Exif()
    tags[ORIENTATION], tags[0x8769] = 6, {0x927C: b"Taken at HUSH"}
    source, target = tmp_path / "a.jpg", tmp_path / "b.jpg"
    source.write_bytes(photo(exif=tags.tobytes()))
    copy_without_location(source, target)
    before, after = source.read_bytes(), target.read_bytes()
    assert (b"HUSH" in before, b"HUSH" in after) == (True, False)
    assert opened(after).getexif()[ORIENTATION] == 6
    assert opened(after).tobytes() == opened(before).tobytes()
