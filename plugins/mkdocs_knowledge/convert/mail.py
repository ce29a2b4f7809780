"""One mail as an item, whichever format it was stored in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import unquote

from mkdocs_knowledge.convert import escaping
from mkdocs_knowledge.convert.attachments import Attachments
from mkdocs_knowledge.convert.items import Item


class Person(NamedTuple):
    name: str
    address: str

    def __str__(self) -> str:
        is_named = self.name and self.address and self.name != self.address
        return f"{self.name} ({self.address})" if is_named else self.name or self.address

    @property
    def known_as(self) -> str:
        """Directories write `Last, First`. An address is no name."""
        last, comma, first = escaping.one_line(self.name).strip("'").partition(", ")
        return "" if "@" in self.name else f"{first} {last}" if comma and " " not in first else last


class Body(NamedTuple):
    text: str
    is_html: bool = False


@dataclass
class Mail:
    identity: str
    subject: str
    sent: datetime | None
    senders: Sequence[Person]
    to: Sequence[Person]
    copies: Sequence[Person]
    bodies: list[Body] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """What could not be taken from it, and why."""
    _attachments: Attachments = field(default_factory=Attachments)
    _by_content_id: dict[str, str] = field(default_factory=dict)

    def attach(self, name: str, content: bytes, content_id: str = "") -> None:
        self._by_content_id[content_id.strip("<> ")] = self._attachments.add(name, content)

    def item(self) -> Item:
        text = escaping.blocks(*map(self._markdown, self.bodies))
        names = (person.known_as for person in (*self.senders, *self.to, *self.copies))
        return Item(
            self._key(text),
            escaping.one_line(self.subject) or "(no subject)",
            escaping.blocks(self._head(), text, self._attachments.section(text, self.left_out)),
            origin={"message_id": self.identity} if self.identity else {},
            created=self.sent,
            people=tuple(dict.fromkeys(filter(None, names))),
            attachments=self._attachments.all(),
        )

    def _key(self, text: str) -> str:
        """Some programs give no id, and some give every mail the same one."""
        sent = self.sent.timestamp() if self.sent else 0
        marks: list[object] = [escaping.one_line(self.subject), sent]
        marks += [] if self.identity else [self._head(), text, *self._attachments.all()]
        return f"mail:{self.identity}:{sha256(repr(marks).encode()).hexdigest()[:12]}"

    def _head(self) -> str:
        people = {"From": self.senders, "To": self.to, "Cc": self.copies}
        values = {
            label: escaping.phrase("; ".join(map(str, each))) for label, each in people.items()
        }
        return escaping.facts(
            values | {"Date": f"{self.sent:%Y-%m-%d %H:%M %z}" if self.sent else ""}
        )

    def _markdown(self, body: Body) -> str:
        if not body.is_html:
            return escaping.plain(body.text)
        from mkdocs_knowledge.convert import hypertext

        return hypertext.to_markdown(body.text, self._attachments, self._resolve)

    def _resolve(self, address: str) -> str:
        scheme, _, content_id = address.partition(":")
        return self._by_content_id.get(unquote(content_id), "") if scheme == "cid" else address
