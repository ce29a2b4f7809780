"""PDF. A page that has no text layer goes through OCR."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import partial

import pypdfium2 as pdfium
from PIL.Image import Image
from pypdfium2 import raw

from mkdocs_knowledge.ingest.items import Failure, Item, SourceError
from mkdocs_knowledge.ingest.sources import escaping, limits, pdf_layout
from mkdocs_knowledge.ingest.sources.attachments import Attachments, shown
from mkdocs_knowledge.ingest.sources.document import Document
from mkdocs_knowledge.ingest.sources.scans import NO_TEXT, Scans

_SCALE = 300 / 72
_LONGEST_SIDE = 4_000
_STAMP_CHARACTERS = 100
"""A scan may carry this much real text, such as a page number or the scanner's name."""
_NO_TITLE = re.compile(r"(?i)untitled.*|unbenannt.*|microsoft \w+ - .*|.*\.(?:docx?|pdf|dvi|indd)")


def read(document: Document) -> Iterator[Item | Failure]:
    scans, attachments = Scans(document), Attachments()
    with closing(_open(document.content)) as pdf:
        pages = [_page(pdf, number, scans) for number in range(len(pdf))]
        metadata = {key: _metadata(pdf, key) for key in ("Title", "Subject", "CreationDate")}
    text, heading = pdf_layout.to_markdown(pages)
    ocr_failed = not text or bool(scans.failures)
    if ocr_failed:
        original = shown(attachments.add(f"{document.stem}.pdf", document.content))
        text = escaping.blocks(text, NO_TEXT + " on some pages" * bool(text), original)
    title = "" if _NO_TITLE.fullmatch(metadata["Title"]) else metadata["Title"]
    yield Item(
        document.key,
        title or heading or document.stem,
        text,
        created=_date(metadata["CreationDate"]),
        description=metadata["Subject"],
        attachments=attachments.all(),
        ocr_failed=ocr_failed,
    )
    yield from scans.failures


def _open(content: bytes) -> pdfium.PdfDocument:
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


def _page(pdf: pdfium.PdfDocument, number: int, scans: Scans) -> pdf_layout.Page:
    with closing(pdf[number]) as page:
        lines = pdf_layout.read_lines(page)
        if _is_scan(page, sum(len(line.text) for line in lines)):
            return scans.read(partial(_draw, page)) or lines
        return lines


def _is_scan(page: pdfium.PdfPage, characters: int) -> bool:
    if not characters:
        return any(page.get_objects())  # Letters may also be drawn as outlines.
    if characters > _STAMP_CHARACTERS:
        return False
    width, height = page.get_size()
    bounds = (each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return any(
        (right - left) * (top - low) > width * height / 2 for left, low, right, top in bounds
    )


def _draw(page: pdfium.PdfPage) -> Image:
    scale = min(_SCALE, _LONGEST_SIDE / max(page.get_size()))
    image: Image = page.render(scale=scale, grayscale=True).to_pil()
    return image


def _metadata(pdf: pdfium.PdfDocument, key: str) -> str:
    with suppress(UnicodeDecodeError):
        return escaping.one_line(pdf.get_metadata_value(key))
    return ""


def _date(written: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(written.removeprefix("D:")[:8], "%Y%m%d").replace(tzinfo=UTC)
    return None
