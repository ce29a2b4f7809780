"""Pages and documents on the web, and the `link` source."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from email.message import Message
from hashlib import sha256
from mimetypes import guess_extension
from urllib.parse import unquote, urlsplit

from mkdocs_knowledge.ingest import http
from mkdocs_knowledge.ingest.items import Failure, Item, Ocr, Run, SourceError, Unchanged
from mkdocs_knowledge.ingest.sources import article
from mkdocs_knowledge.ingest.sources.document import Document
from mkdocs_knowledge.ingest.sources.formats import HEAD_BYTES, Format, detect, read_document
from mkdocs_knowledge.ingest.sources.ocr import tesseract
from mkdocs_knowledge.ingest.sources.params import Params, as_list, read_params

_SUMMARY_SECONDS = 10
_ACCEPT = {"Accept": "text/html, application/xhtml+xml, */*;q=0.8"}
_SUFFIXES = {
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/xhtml+xml": ".html",
    "text/markdown": ".md",
}
_VAGUE_TYPES = ("text/plain", "application/octet-stream")
_COLLECTIONS = (Format.MBOX, Format.CHAT_ARCHIVE, Format.TEAMS)


def page_summary(url: str) -> tuple[str, str]:
    """The title and the description. Somebody is waiting, so there is one short attempt."""
    with http.Client(seconds=_SUMMARY_SECONDS, attempts=1) as client:
        document, kind = download(client, url, tesseract())
    if kind is not Format.HTML:
        return document.name, ""
    return article.summary(article.parse_page(document))


class _Params(Params, frozen=True):
    url: str | tuple[str, ...] = ()
    urls: str | tuple[str, ...] = ()


class WebSource:
    def __init__(self, params: Mapping[str, object]) -> None:
        settings = read_params(params, _Params)
        self._urls = list(dict.fromkeys(as_list(settings.url) + as_list(settings.urls)))
        if not self._urls:
            raise ValueError("`urls` is missing")
        for number, url in enumerate(self._urls, 1):
            try:
                http.origin(url)
            except SourceError:
                raise ValueError(f"entry {number} of `urls` is not a web address") from None

    def items(self, run: Run) -> Iterator[Item | Unchanged | Failure]:
        with http.Client() as client:
            for url in self._urls:
                try:
                    document, kind = download(client, url, run.ocr)
                    is_stored = run.versions.get(document.key) == _version(document)
                    yield Unchanged(document.key) if is_stored else _item(document, kind)
                except SourceError as error:
                    yield Failure(_public(url).partition("?")[0], error.cause, error.remedy)


def download(client: http.Client, url: str, ocr: Ocr) -> tuple[Document, Format | None]:
    reply = client.get(url, headers=_ACCEPT)
    headers = Message()
    for name in ("content-type", "content-disposition"):
        headers[name] = reply.headers.get(name, "")
    address = urlsplit(reply.url)
    name = headers.get_filename() or unquote(address.path.rstrip("/").rpartition("/")[2])
    document = Document(
        _public(url),
        _public(reply.url),
        name or address.hostname or "",
        reply.content,
        ocr,
        charset=headers.get_content_charset(""),
    )
    return document, _format(document, headers.get_content_type())


def _format(document: Document, media_type: str) -> Format | None:
    head = document.content[:HEAD_BYTES]
    ending = _SUFFIXES.get(media_type) or guess_extension(media_type) or ""
    declared = detect(f"download{ending}", head)
    if media_type in _VAGUE_TYPES:
        return detect(document.name, head) or detect("", head) or declared
    return declared


def _item(document: Document, kind: Format | None) -> Item:
    if kind is None or kind in _COLLECTIONS:
        remedy = "Save it as a link, or download it and import the file"
        raise SourceError("the address leads to neither a page nor a single document", remedy)
    item, *more = read_document(document, Format.TEXT if kind is Format.WHATSAPP else kind)
    if isinstance(item, Failure):
        raise SourceError(item.cause, item.remedy)
    version = "" if more else _version(document)  # What failed in part is read again next time.
    return replace(item, key=document.key, version=version, origin={"url": document.key})


def _version(document: Document) -> str:
    return sha256(document.content).hexdigest()[:32]


def _public(url: str) -> str:
    """Without a user's name and password."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
