"""A run: read, enrich, store, index, send tasks and commit, one source after another."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

from msgspec.structs import replace

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.ingest import artifacts, inbox
from mkdocs_knowledge.ingest.config import GIVEN_FILES, INBOX_FILES, SourceConfig
from mkdocs_knowledge.ingest.contents import update_index
from mkdocs_knowledge.ingest.desk import Desk
from mkdocs_knowledge.ingest.equipment import Equipment, equip
from mkdocs_knowledge.ingest.filing import Links, file_note
from mkdocs_knowledge.ingest.given import Given
from mkdocs_knowledge.ingest.history import History
from mkdocs_knowledge.ingest.items import Restricting, Run, Source
from mkdocs_knowledge.ingest.ledger import Ledger
from mkdocs_knowledge.ingest.links import save_link
from mkdocs_knowledge.ingest.outcomes import Outcome
from mkdocs_knowledge.ingest.store import Store
from mkdocs_knowledge.ingest.updating import accept_update, waiting_note
from mkdocs_knowledge.ingest.withdrawing import withdraw_restricted
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.storage.locking import exclusive
from mkdocs_knowledge.text.cleaning import is_url
from mkdocs_knowledge.text.progress import Progress


@dataclass(frozen=True)
class Request:
    paths: Sequence[str] = ()
    sources: Sequence[str] = ()
    accept: Sequence[str] = ()
    due: bool = False
    dry_run: bool = False
    re_enrich: bool = False
    restore: bool = False
    resend: bool = False
    no_commit: bool = False


def ingest(homes: Sequence[Context], request: Request) -> Iterator[Outcome]:
    """The settings of every context are checked before anything is written to any."""
    equipped = [equip(home, dry=request.dry_run) for home in homes]
    _check(request, equipped)
    given = Given(homes[0], request.paths) if request.paths else None
    with ExitStack() as stack:
        if not request.dry_run:
            stack.enter_context(exclusive(homes[0].root, "command"))
        for equipment in equipped:
            yield from _Run(equipment, request).steps(given)


def _check(request: Request, equipped: Sequence[Equipment]) -> None:
    if sum(map(bool, (request.paths, request.accept, request.sources or request.due))) > 1:
        raise UsageError("Give files, or `--accept`, or `--source` and `--due`: only one of them.")
    if (request.paths or request.accept) and len(equipped) > 1:
        raise UsageError("This goes into one context. Name it with `--context`.")
    known = {INBOX_FILES} | {config.name for each in equipped for config, _ in each.sources}
    if unknown := set(request.sources) - known:
        names = ", ".join(sorted(known))
        raise UsageError(f"No source named `{min(unknown)}` is enabled. Choose from: {names}.")


class _Run:
    def __init__(self, equipment: Equipment, request: Request) -> None:
        home, config = equipment.home, equipment.config
        self._equipment, self._request = equipment, request
        self._ledger, self._history = Ledger(home), History(home)
        self._records = self._ledger.records
        self._desk = Desk(home, config, dry=request.dry_run, commits=not request.no_commit)
        self._enricher = cache(lambda: equipment.enricher(self._desk))
        self._links = Links(self._desk)
        self._send_tasks: Callable[[], None] = lambda: None
        if config.settings.webhook and not request.dry_run:
            from mkdocs_knowledge.ingest.webhook import Webhook  # It needs the extra.

            webhook = Webhook(self._desk, config.settings.webhook, resends=request.resend)
            self._send_tasks = webhook.send_new

    def steps(self, given: Given | None) -> Iterator[Outcome]:
        request = self._request
        if request.re_enrich:
            yield self._step("re-enrichment", "ingest", self._re_enrich)
        if request.accept:
            yield self._step("updates", "ingest", self._accept)
        elif given:
            yield self._read(SourceConfig(GIVEN_FILES, "file"), given)
        else:
            for config, source in self._equipment.sources:
                is_due = not request.due or self._history.is_due(config)
                if is_due and self._is_asked_for(config.name):
                    yield self._read(config, source)
            if self._is_asked_for(INBOX_FILES):
                yield self._step(INBOX_FILES, "capture", self._inbox)

    def _is_asked_for(self, name: str) -> bool:
        return not self._request.sources or name in self._request.sources

    def _step(self, name: str, action: str, work: Callable[[], None]) -> Outcome:
        desk, started = self._desk, datetime.now(UTC)
        outcome = desk.begin(name)
        try:
            is_complete = _completes(desk, work)
            with desk.attempt(name):
                update_index(desk)
                self._send_tasks()
        finally:  # After Ctrl-C too, so that the next run goes on from here.
            self._ledger.save(desk)
            desk.commit(action)
        if not desk.dry:
            self._history.note(outcome, started, is_complete=is_complete)
        return outcome

    def _read(self, config: SourceConfig, source: Source | Given) -> Outcome:
        def work() -> None:
            progress = Progress(wanted=True)
            progress.start(config.name)
            with self._store(config, restores=self._request.restore) as store:
                run = Run(self._desk.home.file(""), store.versions(), self._equipment.ocr)
                for result in source.items(run):
                    store.take(result)
                    progress.advance()
            progress.clear()
            if isinstance(source, Restricting):
                withdraw_restricted(self._desk, config.name, source, self._records)

        return self._step(config.name, "ingest", work)

    @contextmanager
    def _store(self, config: SourceConfig, *, restores: bool) -> Iterator[Store]:
        store = Store(self._desk, config, self._records, self._enricher, restores=restores)
        try:
            yield store
        finally:
            store.finish()

    def _inbox(self) -> None:
        # Whoever drops a file in again wants its note back.
        with self._store(SourceConfig(INBOX_FILES, "file"), restores=True) as store:
            inbox.import_files(self._desk, store, self._equipment.ocr, self._links)
        inbox.file_notes(self._desk, self._enricher, self._links)

    def _re_enrich(self) -> None:
        desk = self._desk
        for path, card in sorted(desk.catalogue.cards.items()):
            with desk.attempt(path):
                if artifacts.FETCH_FAILED in card.flags and is_url(card.url):
                    save_link(desk, card.url, (), ignored=desk.ignored.path(path))
                elif artifacts.PENDING in card.flags and not card.update_of:
                    file_note(desk, path, self._enricher(), self._links)

    def _accept(self) -> None:
        waiting = {waiting_note(self._desk, typed): typed for typed in self._request.accept}
        for note_id, typed in waiting.items():
            with self._desk.attempt(typed):
                record = self._records.get(note_id)
                fields = accept_update(self._desk, note_id, record.fields if record else {})
                if record:
                    self._records[note_id] = replace(record, fields=fields)


def _completes(desk: Desk, work: Callable[[], None]) -> bool:
    """A source that fails, even by a fault in its code, stops no other."""
    try:
        work()
    except SourceError as error:
        desk.fail(desk.outcome.source, error.cause, error.remedy)
    except UsageError:
        raise
    except Exception as error:
        cause = f"it broke off with {type(error).__name__}"
        desk.fail(desk.outcome.source, cause, "Report this to its authors", str(error))
    else:
        return True
    return False
