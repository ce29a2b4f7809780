"""A mail in the internet's format."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.errors import CloseBoundaryNotFoundDefect, StartBoundaryNotFoundDefect
from email.message import EmailMessage
from email.utils import getaddresses, parsedate_to_datetime
from mimetypes import guess_extension
from typing import cast

from mkdocs_knowledge.convert.document import SourceDocument, decode_declared
from mkdocs_knowledge.convert.items import Item, SourceError
from mkdocs_knowledge.convert.mail import Body, Mail, Person
from mkdocs_knowledge.text.encoding import decode

_SIGNATURES = ("application/pgp-signature", "application/pkcs7-signature")
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_POLICY = policy.default.clone(refold_source="none")


def read(document: SourceDocument) -> Iterator[Item]:
    content = document.content.removeprefix(BOM_UTF8)
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise SourceError("it was saved as UTF-16, which no mail is", "Save it from a mail program")
    message = message_from_bytes(content.lstrip(), policy=_POLICY)
    headers = _headers(message)
    if not headers.keys() & {"from", "to", "subject", "date", "message-id"}:
        raise SourceError("it has no mail headers", "Save it from a mail program")
    mail = Mail(
        headers.get("message-id", "").strip("<> "),
        _words(headers.get("subject", "")),
        _date(headers.get("date", "")),
        *(_people(headers.get(name, "")) for name in ("from", "to", "cc")),  # type: ignore[arg-type]
    )
    _take(message, mail)
    yield mail.item()


def _headers(message: EmailMessage) -> dict[str, str]:
    """As they were written: the library's parser of addresses is slow, and raises on odd ones."""
    headers: dict[str, str] = {}
    for name, value in message.raw_items():
        text = value if value.isascii() else decode(value.encode("ascii", "surrogateescape"))
        text, name = " ".join(text.split()), name.lower()
        is_more = name in ("to", "cc") and name in headers
        headers[name] = f"{headers[name]}, {text}" if is_more else headers.get(name, text)
    return headers


def _words(value: str) -> str:
    return str(_POLICY.header_factory("subject", value)) if "=?" in value else value


def _people(value: str) -> list[Person]:
    people = [Person(_words(name), each) for name, each in getaddresses([value]) if name or each]
    is_understood = people and all("@" in person.address for person in people)
    return people if is_understood or not value else [Person("", _words(value))]


def _date(value: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(value)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _take(part: EmailMessage, mail: Mail) -> None:
    kind = part.get_content_type()
    if kind in _SEALED:
        raise SourceError("it is encrypted or sealed", "Save a decrypted copy from a mail program")
    if kind.startswith("multipart/"):
        for inner in _chosen_parts(part, mail):
            _take(inner, mail)
    elif kind in ("text/plain", "text/html") and not (part.is_attachment() or part.get_filename()):
        mail.bodies.append(_body(part, is_html=kind == "text/html"))
    elif kind not in _SIGNATURES:
        name = part.get_filename() or f"attachment{guess_extension(kind) or ''}"
        mail.attach(name, _content(part), str(part.get("content-id", "")))


def _chosen_parts(part: EmailMessage, mail: Mail) -> list[EmailMessage]:
    """Of alternatives, the last text that is not empty is the richest."""
    defects = set(map(type, part.defects))
    if StartBoundaryNotFoundDefect in defects or not part.is_multipart():
        raise SourceError("its parts cannot be found", "Save it again from a mail program")
    if CloseBoundaryNotFoundDefect in defects:
        mail.left_out.append("The mail is cut off, so its last part may be incomplete")
    parts = cast(list[EmailMessage], part.get_payload())
    if part.get_content_subtype() != "alternative":
        return parts
    texts = [each for each in parts if each.get_content_subtype() in ("plain", "html")]
    forms = [each for each in parts if each.is_multipart() or each in texts]
    filled = [each for each in forms if each.is_multipart() or _content(each).strip()]
    return filled[-1:] + [each for each in parts if each not in forms]


def _content(part: EmailMessage) -> bytes:
    if part.is_multipart():  # A mail within the mail.
        return b"".join(inner.as_bytes() for inner in cast(list[EmailMessage], part.get_payload()))
    return cast(bytes, part.get_payload(decode=True) or b"")


def _body(part: EmailMessage, *, is_html: bool) -> Body:
    text = decode_declared(_content(part), part.get_content_charset())
    if str(part.get_param("format")).lower() == "flowed":
        text = _unflowed(text, drops_space=str(part.get_param("delsp")).lower() == "yes")
    return Body(text, is_html)


def _unflowed(text: str, *, drops_space: bool) -> str:
    """In `format=flowed`, a line that ends with a space goes on in the next."""
    parts, open_marks = [], None
    for line in text.split("\n"):
        marks = line[: len(line) - len(line.lstrip(">"))]
        words = line[len(marks) :].removeprefix(" ")
        flows = words.endswith(" ") and words != "-- "
        parts.append("" if marks == open_marks else f"\n{marks}{' ' * bool(marks)}")
        parts.append(words[:-1] if flows and drops_space else words)
        open_marks = marks if flows else None
    return "".join(parts)
