"""A Slack export: lists of users and conversations, and a folder of days for each conversation."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import TypeVar

import msgspec

from mkdocs_knowledge.convert import escaping
from mkdocs_knowledge.convert.archive import Archive
from mkdocs_knowledge.convert.chat import Conversation, Message
from mkdocs_knowledge.convert.discovery import SLACK_INDEX
from mkdocs_knowledge.convert.document import SourceDocument
from mkdocs_knowledge.convert.exports import read_json
from mkdocs_knowledge.convert.items import Failure, Item, SourceError
from mkdocs_knowledge.convert.slack_text import to_markdown
from mkdocs_knowledge.paths import fold

_Entry = TypeVar("_Entry")
_PRIVATE_LISTS = ("groups.json", "mpims.json", "dms.json")
_NOISE = frozenset({"channel_join", "channel_leave", "group_join", "group_leave"})


class _Profile(msgspec.Struct):
    real_name: str | None = None


class _User(msgspec.Struct):
    id: str
    name: str | None = None
    real_name: str | None = None
    profile: _Profile = msgspec.field(default_factory=_Profile)


class _Channel(msgspec.Struct):
    id: str
    name: str = ""
    members: list[str] | None = None
    is_private: bool = False


class _File(msgspec.Struct):
    name: str | None = None
    permalink: str | None = None
    """Unlike the file's other addresses, this one holds no token."""


class _Card(msgspec.Struct):
    text: str | None = None
    fallback: str | None = None


class _Message(msgspec.Struct):
    ts: str
    text: str | None = None
    user: str | None = None
    username: str | None = None
    user_profile: _Profile | None = None
    bot_id: str | None = None
    subtype: str | None = None
    thread_ts: str | None = None
    files: list[_File] | None = None
    attachments: list[_Card] | None = None


def read_archive(
    document: SourceDocument, archive: Archive, index: str
) -> Iterator[Item | Failure]:
    export = _Export(document, archive, index.removesuffix(SLACK_INDEX))
    users = export.entries("users.json", _User) + export.entries("org_users.json", _User)
    names = {u.id: u.real_name or u.profile.real_name or u.name or u.id for u in users}
    public = export.entries(SLACK_INDEX, _Channel)
    private = [each for name in _PRIVATE_LISTS for each in export.entries(name, _Channel)]
    channels = {fold(each.name or each.id): each for each in public + private}
    open_ids = {each.id for each in public if not each.is_private}
    names |= {each.id: each.name for each in public}
    if export.failures:  # Without the lists, names and keys would be wrong.
        yield from export.failures
        return
    for folder, days in export.days().items():
        channel = channels.get(fold(folder), _Channel(folder, folder))
        known = len(export.failures)
        entries = {each.ts: each for day in days for each in export.entries(day, _Message)}
        if len(export.failures) == known:  # A lost day would take replies from other days' notes.
            kept = [
                _message(each, names) for each in entries.values() if each.subtype not in _NOISE
            ]
            kept.sort(key=lambda message: message.sent)
            name, is_closed = _title(channel, names), channel.id not in open_ids
            yield from Conversation("slack", channel.id, name, kept, "UTC", is_closed).items()
    yield from export.failures


class _Export:
    def __init__(self, document: SourceDocument, archive: Archive, root: str) -> None:
        self._document, self._archive, self._root = document, archive, root
        self.failures: list[Failure] = []

    def entries(self, name: str, shape: type[_Entry]) -> list[_Entry]:
        if self._root + name not in self._archive.sizes:
            return []
        try:
            return read_json(self._archive.read(self._root + name), list[shape])  # type: ignore[valid-type]
        except SourceError as error:
            member = replace(self._document, place=f"{self._document.place}/{name}")
            self.failures.append(member.failure(error))
            return []

    def days(self) -> dict[str, list[str]]:
        """The files of each conversation's folder."""
        found = defaultdict(list)
        for name in (each.removeprefix(self._root) for each in self._archive.sizes):
            folder, _, file = name.partition("/")
            if file[:4].isdecimal() and file.lower().endswith(".json"):
                found[folder].append(name)
        return found


def _title(channel: _Channel, names: Mapping[str, str]) -> str:
    if channel.name and not channel.name.startswith("mpdm-"):
        return channel.name
    return ", ".join(names.get(member, member) for member in channel.members or [channel.id])


def _message(entry: _Message, names: Mapping[str, str]) -> Message:
    profile = entry.user_profile or _Profile()
    person = names.get(entry.user or "") or profile.real_name
    cards = (each.text or each.fallback for each in entry.attachments or [])
    markdown = escaping.blocks(
        to_markdown(entry.text or "", names),
        *(escaping.quoted(to_markdown(card, names)) for card in cards if card),
        "\n".join(f"- {_file(each)}" for each in entry.files or []),
    )
    return Message(
        datetime.fromtimestamp(float(entry.ts), UTC),
        escaping.one_line(person or entry.username or entry.user or "Bot"),
        markdown,
        entry.ts,
        entry.thread_ts or "",
        is_person=bool(person and not entry.bot_id),
    )


def _file(file: _File) -> str:
    label = escaping.phrase(file.name or "A file that is no longer there")
    return escaping.link(label, file.permalink) if file.permalink else label
