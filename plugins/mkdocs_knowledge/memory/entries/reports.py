"""The files of an export. Their names and keys are those that memory agents exchange."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from mkdocs_knowledge.memory.entries.archive import Case, moment
from mkdocs_knowledge.memory.entries.holdings import Entry, Holdings
from mkdocs_knowledge.memory.entries.lineage import steps_of
from mkdocs_knowledge.memory.entries.status import Status, rate
from mkdocs_knowledge.memory.entries.vectors import Vector
from mkdocs_knowledge.memory.events import Change, Event
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.yamlio.dumping import as_yaml

_KEYS = {
    "trace": "traceId",
    "agent": "agentId",
    "module": "moduleId",
    "edition": "editionId",
    "type": "artifactType",
    "domain": "domainContext",
    "inputs": "linkedInputs",
    "previous_version": "versionFrom",
    "changes": "changeSummary",
}
_EVENT_TYPES = {
    Change.CREATED: "MemoryEntryCreated",
    Change.UPDATED: "MemoryEntryUpdated",
    Change.TAGGED: "MemoryTagged",
    Change.REJECTED: "MemoryEntryRejected",
    Change.CORRECTED: "MemoryEntryCorrected",
    Change.LESSON_ADDED: "LessonAdded",
    Change.PATTERN_CREATED: "PatternCreated",
}


class Reports:
    def __init__(self, holdings: Sequence[Holdings], vectors: Mapping[str, Vector] | None) -> None:
        self._holdings, self._status, self._vectors = holdings, Status(holdings), vectors
        self._entries = sorted(self._status.entries, key=lambda entry: entry.record.id)
        self._cases = {case.id: case for case in self._status.queue}
        self._texts = Counter(entry.revision.text for entry in self._entries)

    def files(self) -> dict[VaultPath, bytes]:
        texts = {
            "memory-entry.json": _json(list(map(self._entry, self._entries))),
            "knowledge-index.yaml": as_yaml(self._index()),
            "trace-link-map.json": _json(list(self._links())),
            "memory-metrics.json": _json(self._metrics()),
            "memory-events.log": "".join(map(_event, self._status.events)),
            "memory-validation-report.yaml": as_yaml({"artifacts": list(self._validations())}),
            "studio.knowledge.status.json": _json(self._overview()),
        }
        if self._vectors is not None:
            rows = (json.dumps(vector.as_json(name)) for name, vector in self._vectors.items())
            texts["embedding-vector.json"] = "[\n" + ",\n".join(rows) + "\n]\n"
        return {VaultPath(name): text.encode() for name, text in texts.items()}

    def _vector(self, entry: Entry) -> Vector | None:
        return (self._vectors or {}).get(entry.record.id)

    def _entry(self, entry: Entry) -> dict[str, object]:
        vector = self._vector(entry)
        return {
            "artifactId": entry.record.id,
            **_renamed(entry.facts.known()),
            "embeddingId": vector and vector.id,
            "revision": entry.revision.number,
            "ingestedAt": moment(entry.revision.at),
            "sourceFile": entry.record.name,
            "path": entry.note.path,
            "content": entry.note.body,
        }

    def _index(self) -> dict[str, object]:
        return {f"{name}s": self._ids_by(name) for name in ("module", "agent", "edition")}

    def _ids_by(self, fact: str) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for entry in self._entries:
            groups.setdefault(getattr(entry.facts, fact), []).append(entry.record.id)
        return groups

    def _links(self) -> Iterator[dict[str, object]]:
        shown = {entry.record.id for entry in self._entries}
        steps = [step for each in self._holdings for step in steps_of(each.records)]
        modules = {step.id: step.module for step in steps}
        for step in (step for step in steps if step.id in shown):
            related = {step.module, *(modules[each.id] for each in step.inputs if each.id)}
            yield {
                "traceId": step.trace,
                "artifactId": step.id,
                "version": step.version,
                "generatedBy": step.agent,
                "linkedInputs": [each.name for each in step.inputs],
                "linkedArtifacts": [each.id for each in step.inputs if each.id],
                "relatedModules": sorted(related),
                "edition": step.edition,
            }

    def _metrics(self) -> dict[str, object]:
        sizes = [len(vector.numbers) for vector in (self._vectors or {}).values()]
        return self._status.metrics() | {
            "embeddingAverageSize": rate(sum(sizes), len(sizes)),
            "artifactTypeDistribution": self._status.coverage()["type"],
            "artifacts": list(map(self._measured, self._entries)),
        }

    def _measured(self, entry: Entry) -> dict[str, object]:
        vector, case = self._vector(entry), self._cases.get(entry.record.id)
        text, tags = entry.note.body.lower(), entry.facts.tags
        return {
            "artifactId": entry.record.id,
            "tokensProcessed": vector and vector.tokens,
            "embeddingSize": vector and len(vector.numbers),
            "storageLocation": entry.note.path,
            "deduplicationResult": "warning" if self._texts[entry.revision.text] > 1 else "pass",
            "tagQualityScore": rate(sum(tag.replace("-", " ") in text for tag in tags), len(tags)),
            "validationStatus": "warn" if case else "pass",
            "validationErrors": [fault.cause for fault in case.faults] if case else [],
        }

    def _validations(self) -> Iterator[dict[str, object]]:
        yield from (_case(case, "review") for case in self._status.queue)
        for each in self._holdings:
            yield from (_case(case, "dismissed") for case in each.archive.dismissed.all())
        for entry in self._entries:
            revision = entry.revision
            if (revision.corrections or revision.retries) and entry.record.id not in self._cases:
                yield {
                    "artifactId": entry.record.id,
                    "status": "retried" if revision.retries else "corrected",
                    "retriesAttempted": revision.retries,
                    "corrections": list(revision.corrections),
                    "validationResult": "passed",
                    "timestamp": moment(revision.at),
                }

    def _overview(self) -> dict[str, object]:
        coverage = self._status.coverage()
        return {
            "entries": len(self._entries),
            "needsReview": list(self._cases),
            **{f"memoryCoverageBy{name.title()}": counts for name, counts in coverage.items()},
            "activity": self._status.activity(),
        }


def _case(case: Case, action: str) -> dict[str, object]:
    return {
        "artifactId": case.id,
        "sourceFile": case.name,
        "traceId": case.annotations.over(case.claimed).trace or None,
        "status": "warning" if case.is_stored else "rejected",
        "validationErrors": [fault.cause for fault in case.faults],
        "suggestedFixes": [fault.remedy for fault in case.faults],
        "resolvedAction": action,
        "requires-human-review": action == "review",
        "timestamp": moment(case.at),
    }


def _event(event: Event) -> str:
    own = {"eventType": _EVENT_TYPES[event.event], "eventId": event.id, "artifactId": event.subject}
    fields = own | _renamed(event.details) | {"timestamp": moment(event.at)}
    if "versionFrom" in fields:
        fields["versionTo"] = fields["version"]
    return json.dumps(fields, ensure_ascii=False) + "\n"


def _renamed(values: Mapping[str, object]) -> dict[str, object]:
    return {_KEYS.get(name, name): value for name, value in values.items()}


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
