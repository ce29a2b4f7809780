"""How large a source's input may be. The manual states each limit."""

from mkdocs_knowledge.convert.items import SourceError

FILE_BYTES = 200_000_000
"""Of a file, or of one message in a mailbox."""
TEXT_BYTES = 10_000_000
"""Of Markdown, plain text or HTML that becomes one note."""
UNPACKED_BYTES = 500_000_000
"""Of all that is read from one archive."""
ARCHIVE_MEMBERS = 200_000
DOCX_XML_BYTES = 50_000_000
PDF_PAGES = 5_000
OCR_PAGES = 200
OCR_SECONDS = 120
"""For one page."""
IMAGE_PIXELS = 80_000_000
DOWNLOADED_BYTES = 200_000_000
"""Of the attachments of one page or issue."""


def check_size(size: int, limit: int, subject: str = "it") -> None:
    """Raise `SourceError` if `size` is over the limit."""
    if size > limit:
        raise SourceError(f"{subject} is larger than {limit / 1e6:g} MB", "Split it into parts")
