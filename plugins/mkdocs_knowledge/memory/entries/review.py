"""What a person does about a case in the queue, or about an entry that is labelled wrongly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec import structs

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.ingest.artifacts import with_keys
from mkdocs_knowledge.memory import events
from mkdocs_knowledge.memory.entries import rules, versions
from mkdocs_knowledge.memory.entries.archive import Archive, Case, Record, Revision, moment
from mkdocs_knowledge.memory.entries.drafts import draft_of
from mkdocs_knowledge.memory.entries.facts import LASTING, Facts, Fault
from mkdocs_knowledge.memory.entries.holdings import Holdings, find
from mkdocs_knowledge.memory.entries.keeping import Keeper
from mkdocs_knowledge.memory.entries.notes import NoteFile
from mkdocs_knowledge.memory.entries.receipts import Receipt, Status
from mkdocs_knowledge.memory.events import Change
from mkdocs_knowledge.memory.state import locked
from mkdocs_knowledge.problems import Problem, UsageError
from mkdocs_knowledge.storage.atomic import replace_file
from mkdocs_knowledge.text.encoding import UneditableError

Action = Literal["accept", "retry", "dismiss"] | None


@dataclass(frozen=True, slots=True)
class Waiting:
    id: str
    name: str
    context: str
    at: str
    is_stored: bool
    file: str
    """Where the submitted bytes are kept."""
    facts: dict[str, object]
    faults: list[Fault]

    def lines(self) -> Iterator[str]:
        yield f"{self.id}  {self.name}, {self.at}, kept as {self.file}"
        for fault in self.faults:
            line = f"line {fault.line}: " if fault.line else ""
            yield f"  {line}{fault.cause}. {fault.remedy}."


def waiting(homes: Sequence[Context], typed: str | None = None) -> list[Waiting]:
    """The queue, the oldest first, or the one case that is named."""
    wanted = _locate(homes, typed)[1] if typed else None
    cases = ((each, case) for each in map(Holdings, homes) for case in each.queue)
    return [_waiting(each.archive, case) for each, case in cases if wanted in (None, case.id)]


def _waiting(archive: Archive, case: Case) -> Waiting:
    return Waiting(
        id=case.id,
        name=case.name,
        context=archive.home.name,
        at=moment(case.at),
        is_stored=case.is_stored,
        file=str(archive.content_file(case.content)),
        facts=case.annotations.over(case.claimed).known(),
        faults=case.faults,
    )


def _locate(homes: Sequence[Context], typed: str) -> tuple[Archive, str]:
    if not (found := find(homes, typed, cases=True)):
        raise UsageError(f"There is no case or entry `{typed}`.")
    return found


def review(
    homes: Sequence[Context], typed: str, said: Facts, action: Action = None
) -> tuple[Receipt, list[Problem]]:
    """The warnings are those of the webhook."""
    archive, name = _locate(homes, typed)
    keeper, said, case = Keeper(archive.home), said.harmless(), archive.queue.get(name)
    if len(said.tags) > rules.MOST_TAGS:
        raise UsageError(f"An entry has at most {rules.MOST_TAGS} tags.")
    if action and not case:
        raise UsageError(f"`{typed}` does not wait for review.")
    if case and action == "dismiss":
        receipt = _dismiss(archive, case)
    elif case and not case.is_stored:
        submission = archive.submission(case, case.content, case.claimed)
        receipt = keeper.add(submission, said, as_is=action == "accept")
    else:
        with locked(archive.home):
            receipt = _Correction(keeper, name).make(said, action)
    return receipt, keeper.finish()


def _dismiss(archive: Archive, case: Case) -> Receipt:
    """It leaves the queue, and what was submitted is still kept."""
    with locked(archive.home):
        archive.dismissed.put(case)
        archive.queue.remove(case.id)
        events.append(archive.home, Change.REJECTED, case.id, reasons=["a person dismissed it"])
    return Receipt(case.id, case.name, "dismissed")


class _Correction:
    """Of an entry that is stored. The caller holds the lock."""

    def __init__(self, keeper: Keeper, name: str) -> None:
        self._keeper, self._archive = keeper, keeper.archive
        record = self._archive.records.get(name)
        if not record or not (note := keeper.notes.of(record)):
            raise UsageError(f"The note of `{name}` was deleted. Submit it again.")
        self._record: Record = record
        self._note: NoteFile = note
        self._case = self._archive.queue.get(name)
        self._faults: list[Fault] = self._case.faults if self._case else []
        record.path, record.annotations = note.path, note.annotations(record)

    def make(self, said: Facts, action: Action) -> Receipt:
        record, open_before, changes = self._record, len(self._faults), self._changes(said)
        if said.only(LASTING).known():
            lasting = rules.annotated(said.only(LASTING), self._note.facts)
            record.annotations = lasting.over(record.annotations)
            self._settle("model")
        if action == "accept":
            self._accept()
        elif action == "retry":
            self._retry()
        if changes:
            self._annotate(changes)
        self._save()
        is_settled = len(self._faults) < open_before
        if changes or is_settled:
            change = Change.CORRECTED if is_settled or changes.keys() != {"tags"} else Change.TAGGED
            events.append(self._archive.home, change, record.id, by="person", **changes)
        status: Status = "queued" if self._faults and not changes else "corrected"
        faults = tuple(self._faults)
        return Receipt(record.id, record.name, status, record.path, record.shown, (), faults)

    def _changes(self, said: Facts) -> dict[str, str | tuple[str, ...]]:
        now = self._note.facts
        wanted = rules.annotated(said, now).known()
        changes = {name: value for name, value in wanted.items() if value != getattr(now, name)}
        if fixed := changes.keys() - set(LASTING):
            raise UsageError(f"A stored version keeps its {min(fixed)}. Submit it again instead.")
        return changes

    def _annotate(self, changes: dict[str, str | tuple[str, ...]]) -> None:
        home, record = self._archive.home, self._record
        try:
            data = with_keys(NoteFile.read(home, record.path).data, changes)
        except UneditableError as error:
            raise UsageError(f"{record.path}: {error}.") from None
        replace_file(home.root / record.path, data)
        record.written = NoteFile.read(home, record.path).facts

    def _accept(self) -> None:
        if any(fault.rule == "held" for fault in self._faults):
            self._show(self._record.revisions[-1])
        self._faults = []

    def _retry(self) -> None:
        record, latest = self._record, self._record.revisions[-1]
        submission = self._archive.submission(record, latest.content, latest.claimed)
        draft = draft_of(self._archive, submission, None, as_is=True)
        draft = draft.classified(self._keeper.classifier)
        if draft.verdict and not draft.verdict.fault:
            facts = draft.revision(latest.number).facts
            record.revisions[-1] = structs.replace(latest, facts=facts, model_failed=False)
            self._settle("model")
            if not versions.why_held(self._note):
                self._show(record.revisions[-1])

    def _show(self, revision: Revision) -> None:
        content = versions.content_of(self._archive, self._record, revision)
        body = content.body(revision.facts.title)
        versions.show_latest(self._archive, self._record, self._note, body)

    def _settle(self, rule: str) -> None:
        self._faults = [fault for fault in self._faults if fault.rule != rule]

    def _save(self) -> None:
        self._archive.records.put(self._record)
        if self._case and self._faults:
            self._archive.queue.put(structs.replace(self._case, faults=self._faults))
        else:
            self._archive.queue.remove(self._record.id)
