"""Takes submissions in. Each ends as a version, as a known duplicate, or in the review queue."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.convert.document import encoding_warning
from mkdocs_knowledge.convert.items import Failure
from mkdocs_knowledge.memory import events
from mkdocs_knowledge.memory.entries import rules, versions
from mkdocs_knowledge.memory.entries.archive import Archive, Case, Record, Revision
from mkdocs_knowledge.memory.entries.asking import Classifier
from mkdocs_knowledge.memory.entries.differences import change_summary
from mkdocs_knowledge.memory.entries.drafts import Draft, draft_of
from mkdocs_knowledge.memory.entries.facts import LASTING, Facts, Fault
from mkdocs_knowledge.memory.entries.notes import NoteFile, Notes
from mkdocs_knowledge.memory.entries.reading import encoding_of
from mkdocs_knowledge.memory.entries.receipts import Receipt, Status, failed
from mkdocs_knowledge.memory.entries.submissions import IGNORED, Submission, entry_path
from mkdocs_knowledge.memory.entries.tally import count_duplicates
from mkdocs_knowledge.memory.events import Change
from mkdocs_knowledge.memory.spans import span
from mkdocs_knowledge.memory.state import follow_gitignore, locked
from mkdocs_knowledge.problems import Problem, UsageError
from mkdocs_knowledge.text.cleaning import printable


def remember(home: Context, submission: Submission) -> tuple[Receipt, list[Problem]]:
    """Take one submission in. The warnings are those of the webhook."""
    keeper = Keeper(home)
    return keeper.add(submission), keeper.finish()


class Keeper:
    def __init__(self, home: Context) -> None:
        self.archive, self.notes, self.classifier = Archive(home), Notes(home), Classifier(home)
        self._home, self._duplicates = home, 0
        self._warnings: list[Problem] = []
        follow_gitignore(home)

    def add_all(self, found: Iterable[Submission | Failure]) -> Iterator[Receipt]:
        """One that cannot be read or written stops no other."""
        for each in found:
            if isinstance(each, Failure):
                yield self._unreadable(each)
                continue
            try:
                yield self.add(each)
            except (OSError, UsageError) as error:
                cause = f"it cannot be stored ({str(error).rstrip('.')})"
                yield failed(Failure(each.name, cause, "Correct that, and submit it again"))

    def add(
        self, submission: Submission, said: Facts | None = None, *, as_is: bool = False
    ) -> Receipt:
        """`said` are a person's annotations. With `as_is`, malformed text is stored too."""
        draft = draft_of(self.archive, submission, said, as_is=as_is)
        with span("add", {"context": self._home.name, "subject": draft.id} | draft.facts.known()):
            if known := self._known(draft):
                return known
            if encoding := encoding_of(submission, draft.content):
                self._warnings.append(encoding_warning(draft.name, encoding))
            draft = draft.classified(self.classifier)  # Slow, so before the lock.
            with locked(self._home):
                if known := self._known(draft):  # Another writer was sooner.
                    return known
                return self._queue(draft) if draft.faults else self._store(draft)

    def finish(self) -> list[Problem]:
        """Call it after the last submission."""
        count_duplicates(self.archive, self._duplicates)
        self._duplicates, warnings, self._warnings = 0, self._warnings, []
        return warnings + events.deliver(self._home)

    def _known(self, draft: Draft) -> Receipt | None:
        if draft.case and not draft.faults:
            return None
        record = self.archive.records.get(draft.id) or self._twin(draft)
        if not record or not versions.is_known(record, draft.text, draft.claimed):
            return None
        if not (note := self.notes.of(record)):
            return None
        self._duplicates += 1
        return Receipt(record.id, draft.name, "duplicate", note.path, len(record.revisions))

    def _twin(self, draft: Draft) -> Record | None:
        """A copy of a file makes no second entry. A name that was chosen for it does."""
        twin = self.archive.twins.get(versions.twin_of(draft.text, draft.facts).id)
        record = self.archive.records.get(twin.entry) if twin and draft.submission.place else None
        return record if record and record.revisions[-1].text == draft.text else None

    def _queue(self, draft: Draft) -> Receipt:
        case, before = self._case(draft, draft.faults), self.archive.queue.get(draft.case_id)
        if not before or (before.claimed, before.annotations) != (case.claimed, case.annotations):
            self.archive.queue.put(case)
            causes = [fault.cause for fault in draft.faults]
            origin = draft.facts.only(rules.ORIGIN).known()
            events.append(self._home, Change.REJECTED, case.id, **origin, reasons=causes)
        return Receipt(case.id, draft.name, "queued", faults=draft.faults)

    def _store(self, draft: Draft) -> Receipt:
        archive, path = self.archive, entry_path(self._home, draft.id)
        record = archive.records.get(draft.id) or Record(
            id=draft.id, name=draft.name, place=draft.submission.place, path=path
        )
        note = self.notes.of(record)
        archive.keep(draft.submission.content)
        record.revisions.append(revision := draft.revision(len(record.revisions) + 1))
        held = self._show(record, note, draft)
        faults = tuple(filter(None, (held, draft.verdict.fault if draft.verdict else None)))
        self._flag(draft, faults)
        status = self._announce(record, draft, faults)
        archive.records.put(record)  # Until now, a rerun after a crash does all of this again.
        if draft.submission.place:
            archive.twins.put(versions.twin_of(draft.text, draft.facts, draft.id))
        archive.queue.remove(draft.case_id)
        return Receipt(
            record.id,
            draft.name,
            status,
            record.path,
            revision.number,
            revision.corrections,
            faults,
        )

    def _show(self, record: Record, note: NoteFile | None, draft: Draft) -> Fault | None:
        if note:
            record.path, record.annotations = note.path, note.annotations(record)
        record.annotations = draft.annotations.only(LASTING).over(record.annotations)
        if not (held := versions.why_held(note)):
            versions.show_latest(self.archive, record, note, draft.body)
        is_new_text = not record.shown or record.revisions[record.shown - 1].text != draft.text
        return held if is_new_text else None

    def _flag(self, draft: Draft, faults: Sequence[Fault]) -> None:
        if faults:
            self.archive.queue.put(self._case(draft, faults, is_stored=True))
        else:
            self.archive.queue.remove(draft.id)

    def _case(self, draft: Draft, faults: Sequence[Fault], *, is_stored: bool = False) -> Case:
        return Case(
            id=draft.id if is_stored else draft.case_id,
            name=draft.name,
            place=draft.submission.place,
            at=datetime.now(UTC),
            content=self.archive.keep(draft.submission.content),
            claimed=draft.submission.claimed.harmless(),
            annotations=draft.annotations,
            faults=list(faults),
            is_stored=is_stored,
        )

    def _announce(self, record: Record, draft: Draft, faults: Sequence[Fault]) -> Status:
        *earlier, revision = record.revisions
        status: Status = "corrected" if draft.case else "updated" if earlier else "created"
        details = revision.facts.only((*rules.ORIGIN, "edition", "version", "tags")).known()
        details |= {"path": record.path, "revision": revision.number}
        more = {
            "corrections": revision.corrections,
            "review": [fault.cause for fault in faults],
            "case": draft.case and draft.case.id,
            **(self._delta(record, earlier[-1], draft) if earlier else {}),
        }
        details |= {key: value for key, value in more.items() if value}
        events.append(self._home, Change(status), record.id, **details)
        return status

    def _delta(self, record: Record, previous: Revision, draft: Draft) -> dict[str, str]:
        before = versions.source_of(self.archive, record, previous)
        changes = change_summary(before or "", draft.content.source)
        return {"previous_version": previous.facts.version, "changes": changes}

    def _unreadable(self, failure: Failure) -> Receipt:
        subject = printable(failure.place)
        if failure.cause != IGNORED:  # The log would give its name away.
            events.append(self._home, Change.REJECTED, subject, reasons=[failure.cause])
        return failed(failure)
