"""Converts Outlook's `.msg` files."""

from collections.abc import Iterator

from oxmsg import Message
from oxmsg.recipient import Recipient

from mkdocs_knowledge.convert.document import SourceDocument, decode_declared
from mkdocs_knowledge.convert.items import Item, SourceError
from mkdocs_knowledge.convert.mail import Correspondent, Mail, MailBody

# The numbers of MAPI properties that the library has no name for.
_MESSAGE_ID = 0x1035
_SENDER_NAME, _SENDER_ADDRESS, _SENDER_SMTP_ADDRESS = 0x0C1A, 0x0C1F, 0x5D01
_RECIPIENT_TYPE, _TO, _CC = 0x0C15, 1, 2
_HTML, _COMPRESSED_RTF = 0x1013, 0x1009
_DISPLAY_NAME, _CONTENT_ID = 0x3001, 0x3712
_NEVER = 1601
"""The year of Windows' time zero, which a draft has for its date."""


def read(document: SourceDocument) -> Iterator[Item]:
    try:
        message = Message.load(document.content)
    except ValueError:
        raise SourceError("it is not an Outlook mail", "Save it again, as .msg or .eml") from None
    if message.message_class.upper() == "IPM.NOTE.SMIME":
        raise SourceError("it is encrypted or sealed", "Save a decrypted copy from Outlook")
    sent = message.sent_date
    mail = Mail(
        (message.properties.str_prop_value(_MESSAGE_ID) or "").strip("<> \0"),
        message.subject,
        sent if sent and sent.year > _NEVER else None,
        [_sender(message)],
        _recipients(message, _TO),
        _recipients(message, _CC),
        [_body(message)],
    )
    _attach(message, mail)
    yield mail.item()


def _sender(message: Message) -> Correspondent:
    name, *addresses = (
        message.properties.str_prop_value(number) or ""
        for number in (_SENDER_NAME, _SENDER_SMTP_ADDRESS, _SENDER_ADDRESS)
    )
    return _person(name, *addresses)


def _recipients(message: Message, kind: int) -> list[Correspondent]:
    return [
        _person(each.name, each.email_address) for each in message.recipients if _kind(each) == kind
    ]


def _kind(recipient: Recipient) -> int:
    return recipient.properties.int_prop_value(_RECIPIENT_TYPE) or _TO


def _person(name: str, *addresses: str) -> Correspondent:
    """Return a name with its first SMTP address. Exchange's own are directory paths."""
    return Correspondent(
        name.strip("\0"), next((each.strip("\0") for each in addresses if "@" in each), "")
    )


def _body(message: Message) -> MailBody:
    properties = message.properties
    if html := properties.binary_prop_value(_HTML):
        return MailBody(decode_declared(html, properties.body_encoding), is_html=True)
    if message.html_body:
        return MailBody(message.html_body, is_html=True)
    if message.body is None and properties.binary_prop_value(_COMPRESSED_RTF):
        raise SourceError("its text is stored only as RTF", "Save it from Outlook as .eml or HTML")
    return MailBody(message.body or "")


def _attach(message: Message, mail: Mail) -> None:
    for attachment in message.attachments:
        text = attachment.properties.str_prop_value
        name = attachment.file_name or text(_DISPLAY_NAME) or "attachment"
        if attachment.attached_by_value and attachment.file_bytes is not None:
            mail.attach(name, attachment.file_bytes, (text(_CONTENT_ID) or "").strip("\0"))
        else:
            mail.left_out.append(f"{name} (not imported: it is an Outlook item or a link)")
