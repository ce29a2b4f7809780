"""Converts PDF.

A page without a text layer goes through OCR, and a file with pictures is attached.
"""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import partial
from math import prod

import pypdfium2 as pdfium
from PIL.Image import Image
from pypdfium2 import raw

from mkdocs_knowledge.convert import limits
from mkdocs_knowledge.convert.attachments import AttachmentSet
from mkdocs_knowledge.convert.document import SourceDocument
from mkdocs_knowledge.convert.items import Failure, Item, SourceError
from mkdocs_knowledge.convert.ocr import NO_TEXT, PageScanner
from mkdocs_knowledge.convert.pdf_layout import PageText, PdfLayout, read_lines
from mkdocs_knowledge.text import escaping

_Bounds = tuple[float, float, float, float]
_SCALE = 300 / 72
_LONGEST_SIDE = 4_000
_STAMP_CHARACTERS = 100
"""A scan may carry this much real text, such as a page number or the scanner's name."""
_PLACEHOLDER = re.compile(
    r"(?i)\(\w+\)|(?:untitled|unbenannt|microsoft \w+ - ).*|.*\\.*"
    r"|.*\.(?:docx?|pptx?|xlsx?|odt|rtf|txt|pdf|dvi|tex|indd|qx[dp])"
    r"|(?:power ?point.|document|slide|layout|title)\w* ?\d*"
)


def read(document: SourceDocument) -> Iterator[Item | Failure]:
    scanner, attachments = PageScanner(document), AttachmentSet()
    with closing(open_pdf(document.content)) as pdf:
        pages = [_page(pdf, number, scanner) for number in range(len(pdf))]
        metadata = {key: _metadata(pdf, key) for key in ("Title", "Subject", "CreationDate")}
    layout = PdfLayout([page for page, _ in pages])
    text = layout.markdown()
    ocr_failed = not text or bool(scanner.failures)
    if ocr_failed:
        text = escaping.blocks(text, NO_TEXT + " on some pages" * bool(text))
    if ocr_failed or any(has_pictures for _, has_pictures in pages):
        attachments.add(f"{document.stem}.pdf", document.content)
    # A stated title that the text lacks is usually that of a template.
    stated = metadata["Title"]
    is_printed = stated and escaping.inline(stated).casefold() in text.casefold()
    yield Item(
        document.key,
        stated if is_printed else layout.title or stated or document.stem,
        escaping.blocks(text, attachments.section(text)),
        created=_date(metadata["CreationDate"]),
        description=metadata["Subject"],
        attachments=attachments.all(),
        ocr_failed=ocr_failed,
        warning=scanner.warning,
    )
    yield from scanner.failures


def open_pdf(content: bytes) -> pdfium.PdfDocument:
    """Open a PDF. Raises `SourceError` if it is encrypted, damaged or too long."""
    try:
        pdf = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise SourceError("it is protected by a password", "Save a copy without one") from None
        raise SourceError("it is not a PDF, or is damaged", "Get or save it again") from None
    if len(pdf) > limits.PDF_PAGES:
        pdf.close()
        raise SourceError(f"it has more than {limits.PDF_PAGES} pages", "Split it into parts")
    return pdf


def _page(pdf: pdfium.PdfDocument, number: int, scanner: PageScanner) -> tuple[PageText, bool]:
    """Return a page's text, and whether it has pictures."""
    with closing(pdf[number]) as page:
        lines = read_lines(page)
        pictures = [each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
        if _is_scan(page, sum(len(line.text) for line in lines), pictures):
            return scanner.read(partial(_draw, page)) or lines, True
        return lines, bool(pictures)


def _is_scan(page: pdfium.PdfPage, characters: int, pictures: list[_Bounds]) -> bool:
    if not characters:
        return any(page.get_objects())  # Letters may also be drawn as outlines.
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    return characters <= _STAMP_CHARACTERS and covered > prod(page.get_size()) / 2


def _draw(page: pdfium.PdfPage) -> Image:
    scale = min(_SCALE, _LONGEST_SIDE / max(page.get_size()))
    image: Image = page.render(scale=scale, grayscale=True).to_pil()
    return image


def _metadata(pdf: pdfium.PdfDocument, key: str) -> str:
    with suppress(UnicodeDecodeError):
        value = escaping.one_line(pdf.get_metadata_value(key))
        return "" if _PLACEHOLDER.fullmatch(value) else value
    return ""


def _date(written: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(written.removeprefix("D:")[:8], "%Y%m%d").replace(tzinfo=UTC)
    return None
