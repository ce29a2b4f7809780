"""Coverage, activity and the rates of validation, under the names that an export gives them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from mkdocs_knowledge.memory.entries.holdings import Holdings
from mkdocs_knowledge.memory.entries.tally import skipped_duplicates
from mkdocs_knowledge.memory.events import Change

_ASPECTS = ("module", "agent", "type", "edition", "domain", "trace")


class Status:
    def __init__(self, holdings: Sequence[Holdings]) -> None:
        self.entries = [entry for each in holdings for entry in each.entries]
        self.queue = [case for each in holdings for case in each.queue]
        self.events = sorted((e for each in holdings for e in each.events), key=lambda e: e.at)
        self.revisions = [r for each in holdings for one in each.records for r in one.revisions]
        self._duplicates = sum(skipped_duplicates(each.archive) for each in holdings)

    def coverage(self) -> dict[str, dict[str, int]]:
        """For each aspect, how many entries have each value, the most first."""
        facts = [entry.facts for entry in self.entries]
        counts = {name: _counts(getattr(each, name) for each in facts) for name in _ASPECTS}
        return counts | {"tag": _counts(tag for each in facts for tag in each.tags)}

    def activity(self) -> dict[str, int]:
        return _counts(event.event.value for event in self.events)

    def days(self, last: date, count: int) -> dict[date, int]:
        counts = Counter(event.at.date() for event in self.events)
        days = (last - timedelta(days=back) for back in reversed(range(count)))
        return {day: counts[day] for day in days}

    def metrics(self) -> dict[str, object]:
        """A rate is None while there is nothing to count."""
        stored, retried = len(self.revisions), [each for each in self.revisions if each.retries]
        rejected = len({e.subject for e in self.events if e.event is Change.REJECTED})
        traces = {revision.facts.trace for revision in self.revisions}
        seen = traces | {case.claimed.trace for case in self.queue} - {""}
        tags = sum(len(entry.facts.tags) for entry in self.entries)
        return {
            "memoryEntriesIngested": len(self.entries),
            "versionsStored": stored,
            "validationPassRate": rate(stored, stored + rejected),
            "duplicatesSkipped": self._duplicates,
            "duplicateSuppressionRate": rate(self._duplicates, stored + self._duplicates),
            "retrySuccessRate": rate(sum(not r.model_failed for r in retried), len(retried)),
            "maxRetriesReached": sum(each.model_failed for each in retried),
            "retryAverageDurationMs": rate(
                sum(r.retry_seconds * 1e3 for r in retried), len(retried)
            ),
            "auto-corrected-fields": sum(len(each.corrections) for each in self.revisions),
            "tagDensityScore": rate(tags, len(self.entries)),
            "traceCoverageRatio": rate(len(traces), len(seen)),
        }


def rate(part: float, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None


def _counts(values: Iterable[str]) -> dict[str, int]:
    return dict(Counter(sorted(values)).most_common())
