"""Takes the pages of one document through OCR, and remembers what went wrong."""

from collections.abc import Callable
from io import BytesIO

from PIL.Image import Image

from mkdocs_knowledge.convert import escaping, limits
from mkdocs_knowledge.convert.document import SourceDocument
from mkdocs_knowledge.convert.items import Failure, SourceError

NO_TEXT = "> [!warning] No text could be read"


class Scans:
    def __init__(self, document: SourceDocument) -> None:
        self._document = document
        self._pages = 0
        self.failures: list[Failure] = []
        """At most one: after it, no page is tried."""

    def read(self, draw: Callable[[], Image]) -> str:
        """A page's Markdown, which is empty if it has no text or OCR has failed."""
        if self.failures:
            return ""
        self._pages += 1
        try:
            if self._pages > limits.OCR_PAGES:
                cause = f"it has more than {limits.OCR_PAGES} scanned pages"
                raise SourceError(cause, "Split it into parts")
            return escaping.plain(self._document.ocr(_png(draw())))
        except SourceError as error:
            self.failures.append(self._document.failure(error))
            return ""


def _png(image: Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()
