"""Ingestion's part of `knowledge status`: each source's last run, and what is pending or failed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_knowledge.commands.status import Attention
from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.ingest import artifacts
from mkdocs_knowledge.ingest.catalogue import Catalogue
from mkdocs_knowledge.ingest.config import OWN_SOURCES, IngestConfig, read_config
from mkdocs_knowledge.ingest.state import RunHistory
from mkdocs_knowledge.ingest.tasks import TaskMapping, open_tasks
from mkdocs_knowledge.paths import VaultPath, is_note
from mkdocs_knowledge.problems import UsageError

_KINDS = {
    "settings": ("Contexts whose settings or state are faulty", "knowledge ingest --dry-run"),
    "inbox_files": ("Files in the inbox", "knowledge ingest"),
    "updates": ("New versions that wait beside their notes", "knowledge ingest --accept NOTE"),
    artifacts.PENDING: ("Notes that wait for enrichment", "knowledge ingest --re-enrich"),
    artifacts.FETCH_FAILED: ("Links without their title", "knowledge ingest --re-enrich"),
    artifacts.OCR_FAILED: ("Scans whose text was not read", "knowledge status --json"),
    "unsent_tasks": ("Notes with tasks to send", "knowledge ingest"),
    "unconfirmed_tasks": (
        "Notes with tasks that may not have arrived",
        "knowledge ingest --resend",
    ),
}


@dataclass(frozen=True)
class SourceStatus:
    """One source's last run."""

    context: str
    name: str
    last_run: str | None
    failed: int
    failures: list[str]

    def lines(self) -> Iterator[str]:
        failed = f", {self.failed:,} failed" if self.failed else ""
        yield f"{self.context}/{self.name}: {self.last_run or 'never run here'}{failed}"
        yield from (f"  {failure}" for failure in self.failures[:5])


@dataclass(frozen=True)
class IngestStatus:
    """The last runs, and the paths that wait for something, by kind."""

    sources: list[SourceStatus]
    pending: dict[str, list[VaultPath]]
    attention: list[Attention]

    def lines(self) -> Iterator[str]:
        if self.sources:
            yield from ("", "Last run of each source")
            yield from (line for source in self.sources for line in source.lines())


def ingest_status(contexts: Sequence[Context], *, discreet: bool) -> IngestStatus:
    """Return the status of some contexts. If `discreet`, it names no file."""
    sources: list[SourceStatus] = []
    pending: dict[str, list[VaultPath]] = {kind: [] for kind in _KINDS}
    for context in contexts:
        try:
            config = read_config(context, needs_secrets=False)
            sources += _sources(context, config, discreet=discreet)
            for kind, path in dict.fromkeys(_pending(context, config)):
                pending[kind].append(path)
        except UsageError:
            pending["settings"].append(context.folder)
    pending = {kind: paths for kind, paths in pending.items() if paths}
    attention = [Attention(kind, len(paths), *_KINDS[kind]) for kind, paths in pending.items()]
    return IngestStatus(sources, {} if discreet else pending, attention)


def _sources(context: Context, config: IngestConfig, *, discreet: bool) -> Iterator[SourceStatus]:
    runs = RunHistory(context).runs
    enabled = [source.name for source in config.sources if source.enabled]
    for name in enabled + [name for name in OWN_SOURCES if name in runs]:
        last = runs.get(name)
        at = last.at.astimezone().isoformat(timespec="seconds") if last else None
        failures = last.failures if last else []
        yield SourceStatus(context.name, name, at, len(failures), [] if discreet else failures)


def _pending(context: Context, config: IngestConfig) -> Iterator[tuple[str, VaultPath]]:
    catalogue = Catalogue(context)
    yield from (
        ("inbox_files", p) for p in catalogue.files if context.in_inbox(p) and not is_note(p)
    )
    yield from (("updates", path) for path in sorted(catalogue.updates.values()))
    for path, card in sorted(catalogue.cards.items()):
        yield from ((flag, path) for flag in card.flags if not card.is_copy)
    if config.settings.webhook:
        mapping = TaskMapping(context)
        for task in open_tasks(context, catalogue):
            if task.artifact_id and (state := mapping.state(task)) != "sent":
                yield "unconfirmed_tasks" if state == "unconfirmed" else "unsent_tasks", task.path
