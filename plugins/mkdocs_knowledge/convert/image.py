"""Converts a picture, with the text that OCR finds in it."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from mkdocs_knowledge.convert import limits
from mkdocs_knowledge.convert.attachments import AttachmentSet, attachment_link
from mkdocs_knowledge.convert.document import SourceDocument
from mkdocs_knowledge.convert.items import Failure, Item, SourceError
from mkdocs_knowledge.convert.ocr import NO_TEXT, PageScanner
from mkdocs_knowledge.text import escaping

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_TOO_LARGE = (f"it has more than {limits.IMAGE_PIXELS // 10**6} million pixels", "Scale it down")


def read(document: SourceDocument) -> Iterator[Item | Failure]:
    scanner, attachments = PageScanner(document), AttachmentSet()
    with _open(document.content) as image:
        # A TIFF's frames are pages. Those of other formats are an animation.
        pages = ImageSequence.Iterator(image) if image.format == "TIFF" else iter([image])
        text = escaping.blocks(*(scanner.read(partial(_legible, _checked(page))) for page in pages))
        ending = "jpg" if image.format in ("JPEG", "MPO") else str(image.format).lower()
    picture = attachment_link(attachments.add(f"{document.stem}.{ending}", document.content))
    yield Item(
        document.key,
        document.stem,
        escaping.blocks(picture, text or NO_TEXT),
        attachments=attachments.all(),
        ocr_failed=not text or bool(scanner.failures),
        warning=scanner.warning,
    )
    yield from scanner.failures


def _open(content: bytes) -> Image.Image:
    try:
        return Image.open(BytesIO(content), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise SourceError(*_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise SourceError("it is not an image, or is damaged", "Save it again as PNG") from None


def _checked(page: Image.Image) -> Image.Image:
    if page.width * page.height > limits.IMAGE_PIXELS:
        raise SourceError(*_TOO_LARGE)
    return page


def _legible(page: Image.Image) -> Image.Image:
    """Return the picture upright, and on white where it is transparent."""
    upright = ImageOps.exif_transpose(page)
    if upright.mode.startswith("I;16"):
        upright = upright.point(lambda value: value / 256)
    if upright.has_transparency_data:
        white = Image.new("RGBA", upright.size, "white")
        upright = Image.alpha_composite(white, upright.convert("RGBA"))
    return upright.convert("RGB")
