"""When each source last ran on this machine. It is in the cache, so a rerun changes no file."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

import msgspec

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.ingest.config import INTERVALS, SourceConfig
from mkdocs_knowledge.ingest.outcomes import Outcome
from mkdocs_knowledge.storage.cache import Cache

_KEY = "runs-1"
_EARLY = timedelta(minutes=5)  # Else an hourly job that starts a second early would wait an hour.


class LastRun(msgspec.Struct, frozen=True):
    at: datetime
    failures: list[str]
    is_complete: bool
    """Whether the source gave anything, or had nothing to give."""


class History:
    def __init__(self, home: Context) -> None:
        self._cache = Cache("ingest", str(home.root), home.name)
        self.runs: dict[str, LastRun] = {}
        with suppress(msgspec.DecodeError):
            self.runs = msgspec.json.decode(self._cache.read(_KEY) or b"", type=dict[str, LastRun])

    def is_due(self, source: SourceConfig) -> bool:
        interval, last = INTERVALS[source.sync_frequency], self.runs.get(source.name)
        if interval is None or not last or not last.is_complete:
            return interval is not None
        return not timedelta(0) <= datetime.now(UTC) - last.at < interval - _EARLY

    def note(self, outcome: Outcome, started: datetime, *, is_complete: bool) -> None:
        self.runs[outcome.source] = LastRun(started, list(map(str, outcome.errors)), is_complete)
        self._cache.update({_KEY: msgspec.json.encode(self.runs)})
