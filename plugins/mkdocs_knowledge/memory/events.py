"""A context's append-only event log, in JSON Lines, with an OpenTelemetry span for each write."""

import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, BinaryIO

import msgspec

from mkdocs_knowledge.contexts import Context, IgnoredPaths
from mkdocs_knowledge.memory.state import LOCK_TIMEOUT, state_file, state_to_write
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.storage.formats import decode_state
from mkdocs_knowledge.storage.locking import exclusive

try:
    from opentelemetry.trace import Tracer, get_tracer

    _TRACER: Tracer | None = get_tracer("mkdocs_knowledge")
except ModuleNotFoundError:
    _TRACER = None

_SHOWN = ("event", "event_id", "context", "subject", "trace", "agent", "module", "revision")

FILE = "events.jsonl"

_FORMAT = 1


@contextmanager
def span(name: str, facts: Mapping[str, object]) -> Iterator[None]:
    """Open an OpenTelemetry span, with identifiers only: more people read traces than the vault."""
    if not _TRACER:
        yield
        return
    attributes = {f"knowledge.{key}": str(facts[key]) for key in _SHOWN if facts.get(key)}
    with _TRACER.start_as_current_span(f"memory.{name.replace(' ', '_')}", attributes=attributes):
        yield


class EventType(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    TAGGED = "tagged"
    REJECTED = "rejected"
    CORRECTED = "corrected"
    LESSON_ADDED = "lesson added"
    PATTERN_CREATED = "pattern created"


class Event(msgspec.Struct, frozen=True):
    """One line of the log."""

    version: int
    id: str
    event: EventType
    at: datetime
    context: str
    subject: str
    """An entry's id, or a note's path."""
    details: dict[str, Any] = {}

    def __str__(self) -> str:
        return f"{self.at:%Y-%m-%d %H:%M:%S}  {self.event:15}  {self.subject}"


def record_event(
    context: Context, change: EventType, subject: str, /, **details: object
) -> list[Problem]:
    """Append an event and send it to the webhook. Return the webhook's warnings."""
    append(context, change, subject, **details)
    return deliver(context)


def append(context: Context, change: EventType, subject: str, /, **details: object) -> Event:
    """Write an event to the log, durably. Call `deliver` after the last of a batch."""
    event_id = _event_id(context, change, subject, details)
    event = Event(_FORMAT, event_id, change, datetime.now(UTC), context.name, subject, details)
    file, line = state_to_write(context, FILE), msgspec.json.encode(event) + b"\n"
    ignored, note = IgnoredPaths(context), str(details.get("path", subject))
    if change is not EventType.REJECTED and ignored.path(note) and not ignored.file(file):
        return event  # Git would commit the log, and with it the note's name.
    named = {
        "event": change.value,
        "event_id": event.id,
        "context": context.name,
        "subject": subject,
    }
    with span(change, details | named), file.open("a+b", buffering=0) as log:
        with exclusive(file, "command", patience=LOCK_TIMEOUT):
            data = memoryview(b"\n" + line if _is_torn(log) else line)
            while data:
                data = data[log.write(data) :]
        os.fsync(log.fileno())
    return event


def deliver(context: Context, *, patient: bool = False) -> list[Problem]:
    """Send unsent events to the webhook. Unless `patient`, give up after a short time."""
    if not context.file("sources.yaml").exists():
        return []
    from mkdocs_knowledge.memory.webhook import send_waiting  # Slow to import.

    return send_waiting(context, patient=patient)


def read_events(context: Context, since: datetime | None = None) -> list[Event]:
    """Return the events, oldest first. A time without a zone is taken as UTC."""
    start = since and since.replace(tzinfo=since.tzinfo or UTC)
    events = {event.id: event for event, _ in events_from(context, 0)}
    return [event for event in events.values() if not start or event.at >= start]


def events_from(context: Context, offset: int) -> Iterator[tuple[Event, int]]:
    """Yield each event with the offset of its line. Lines that a crash cut short are skipped."""
    file = state_file(context, FILE)
    with suppress(FileNotFoundError), file.open("rb") as log:
        log.seek(offset)
        for line in log:
            with suppress(ValueError):
                yield decode_state(file, line, Event, _FORMAT), offset
            offset += len(line)


def _event_id(context: Context, change: EventType, subject: str, details: dict[str, object]) -> str:
    """Return a random id, but for a revision the same one, since a killed run stores it again."""
    if "revision" not in details:
        return str(uuid.uuid4())
    name = msgspec.json.encode([context.name, change, subject, details]).decode()
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))


def _is_torn(log: BinaryIO) -> bool:
    if not log.seek(0, os.SEEK_END):
        return False
    log.seek(-1, os.SEEK_END)
    return log.read(1) != b"\n"
