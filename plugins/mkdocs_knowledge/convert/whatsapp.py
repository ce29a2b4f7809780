"""Converts a WhatsApp export. Its format has no specification, and follows the phone's language."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from mkdocs_knowledge.convert.archive import ZipArchive
from mkdocs_knowledge.convert.attachments import AttachmentSet, attachment_link
from mkdocs_knowledge.convert.chat import ChatLog, ChatMessage
from mkdocs_knowledge.convert.document import LineError, SourceDocument
from mkdocs_knowledge.convert.items import Item
from mkdocs_knowledge.text import escaping
from mkdocs_knowledge.text.encoding import decode

UNNAMED = "_chat.txt"
"""What an iPhone calls every chat. The archive or the folder around it has the name."""

_INVISIBLE = {
    **dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202c\u2068\u2069")),
    0x202F: 32,
    0xA0: 32,
}
_START = re.compile(
    r"(?P<bracket>\[)?(?P<date>\d{1,4}(?P<separator>[./-])\d\d?[./-]\d{1,4}),? ++"
    r"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    r"(?: ?(?P<half>[AaPp])\.? ?[Mm]\.?)?(?(bracket)\]| [-–])(?: |$)"
)
_AUTHOR = re.compile(r"([^:\"“„]{1,80}):(?: |$)")
_FILE = re.compile(r"<[^<>:]+: ([^<>]+)>$|^(.+\.\w{2,5}) \([^()]+\)$")
_AROUND_NAME = re.compile(r"(?i)^whatsapp[ -]chat (?:with|mit|-) | ?\(\d+\)$")
_PHONE_NUMBER = re.compile(r"\+?[\d ()‑-]+")
_ORDERS = ("day-first", "month-first")


class _Entry(NamedTuple):
    line: int
    start: re.Match[str]
    lines: list[str]


def is_named_so(name: str) -> bool:
    """Whether a file has the name of an export."""
    return name.endswith(UNNAMED) or "whatsapp" in name.rpartition("/")[2].lower()


def is_export(head: str) -> bool:
    """Whether text starts like an export. A diary's lines may look alike, but name no author."""
    lines = head.translate(_INVISIBLE).lstrip().split("\n")
    starts = filter(None, map(_START.match, lines)) if _START.match(lines[0]) else ()
    return any(_AUTHOR.match(start.string, start.end()) for start in starts)


def read(document: SourceDocument, archive: ZipArchive | None = None) -> Iterator[Item]:
    entries = _entries(decode(document.content).translate(_INVISIBLE))
    moments = _timestamps(entries, document.date_order)
    messages = [_message(*pair, archive) for pair in zip(entries, moments, strict=True)]
    folder = document.folder if document.name == UNNAMED else None
    name = _AROUND_NAME.sub("", folder.resolve().name if folder else document.stem)
    yield from ChatLog("whatsapp", name, name, messages).items(document.guessed_encoding())


def _entries(text: str) -> list[_Entry]:
    """Split text into messages. Each starts as the first one does."""
    entries: list[_Entry] = []
    skipped = text.count("\n", 0, len(text) - len(text.lstrip()))
    for number, line in enumerate(text.lstrip().split("\n"), skipped + 1):
        start = _START.match(line)
        if start and (not entries or _shape(start) == _shape(entries[0].start)):
            entries.append(_Entry(number, start, [line[start.end() :]]))
        else:
            entries[-1].lines.append(line)
    return entries


def _shape(start: re.Match[str]) -> tuple[str, str]:
    return start["bracket"], start["separator"]


def _timestamps(entries: Sequence[_Entry], order: str) -> list[datetime]:
    """Return each message's time, with day and month in the order that makes time run forward."""
    if not order and entries[0].start["separator"] == ".":
        order = "day-first"
    readings, errors = [], []
    for each in [order] if order else _ORDERS:
        try:
            readings.append([_timestamp(entry, each) for entry in entries])
        except LineError as error:
            errors.append(error)
    if not readings:
        raise max(errors, key=lambda error: error.line)
    if readings[0] == readings[-1]:
        return readings[0]
    if len(forward := [each for each in readings if _runs_forward(each)]) == 1:
        return forward[0]
    entry = next(e for e, one, other in zip(entries, *readings, strict=True) if one != other)
    cause = f"{entry.start['date']} could have the day or the month first"
    remedy = "Give `--date-order day-first` or `month-first`, or its source's `date_order`"
    raise LineError(entry.line, cause, remedy)


def _runs_forward(moments: Sequence[datetime]) -> bool:
    """Whether times never go back by a day. A change of time zone may undo less."""
    return all((earlier - later).days < 1 for earlier, later in pairwise(moments))


def _timestamp(entry: _Entry, order: str) -> datetime:
    start = entry.start
    first, second, third = map(int, re.split(r"[./-]", start["date"]))
    day, month = (first, second) if order == "day-first" else (second, first)
    year, month, day = (first, second, third) if first > 31 else (third, month, day)
    hour = int(start["hour"])
    if start["half"]:
        hour = hour % 12 + 12 * (start["half"] in "Pp")
    try:
        time = (hour, int(start["minute"]), int(start["second"] or 0))
        return datetime(year + 2000 * (year < 100), month, day, *time, tzinfo=UTC)
    except ValueError:
        cause = f"there is no such time as {start[0].strip('[]-– ')}"
        raise LineError(entry.line, cause, "Correct it, or check `date_order`") from None


def _message(entry: _Entry, sent: datetime, archive: ZipArchive | None) -> ChatMessage:
    first, *rest = entry.lines
    speaker, attachments = _AUTHOR.match(first), AttachmentSet()
    author = speaker[1].lstrip("~ ") if speaker else ""
    first, file = first[speaker.end() :] if speaker else first, ""
    if archive and (marker := _FILE.search(first[:300].rstrip())):
        name = marker[1] or marker[2]
        if name in archive.sizes:
            first, file = (
                first[: marker.start()],
                attachment_link(attachments.add(name, archive.read(name))),
            )
    markdown = escaping.blocks(file, escaping.plain("\n".join([first, *rest])))
    is_person = not _PHONE_NUMBER.fullmatch(author)
    return ChatMessage(sent, author, markdown, is_person=is_person, attachments=attachments.all())
