"""Downloads a web page or a document, and detects its format."""

from email.message import Message
from mimetypes import guess_extension
from urllib.parse import unquote, urlsplit

from mkdocs_knowledge.convert import article, http
from mkdocs_knowledge.convert.document import SourceDocument
from mkdocs_knowledge.convert.formats import HEAD_BYTES, Format, detect
from mkdocs_knowledge.convert.items import Ocr
from mkdocs_knowledge.convert.ocr import tesseract

_SUMMARY_SECONDS = 10
_ACCEPT = {"Accept": "text/html, application/xhtml+xml, */*;q=0.8"}
_SUFFIXES = {
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/xhtml+xml": ".html",
    "text/markdown": ".md",
}
_VAGUE_TYPES = ("text/plain", "application/octet-stream")


def page_summary(url: str) -> tuple[str, str]:
    """Return a page's title and description. The user is waiting, so there is one attempt."""
    with http.Client(seconds=_SUMMARY_SECONDS, attempts=1) as client:
        document, kind = download(client, url, tesseract())
    if kind is not Format.HTML:
        return document.name, ""
    return article.summary(article.parse_page(document))


def download(client: http.Client, url: str, ocr: Ocr) -> tuple[SourceDocument, Format | None]:
    """Return what a URL leads to, and its format if that is known."""
    reply = client.get(url, headers=_ACCEPT)
    headers = Message()
    for name in ("content-type", "content-disposition"):
        headers[name] = reply.headers.get(name, "")
    address = urlsplit(reply.url)
    name = headers.get_filename() or unquote(address.path.rstrip("/").rpartition("/")[2])
    document = SourceDocument(
        without_credentials(url),
        without_credentials(reply.url),
        name or address.hostname or "",
        reply.content,
        ocr,
        charset=headers.get_content_charset(""),
    )
    return document, _format(document, headers.get_content_type())


def _format(document: SourceDocument, media_type: str) -> Format | None:
    head = document.content[:HEAD_BYTES]
    ending = _SUFFIXES.get(media_type) or guess_extension(media_type) or ""
    declared = detect(f"download{ending}", head)
    if media_type in _VAGUE_TYPES:
        return detect(document.name, head) or detect("", head) or declared
    return declared


def without_credentials(url: str) -> str:
    """Return a URL without its user name and password."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
