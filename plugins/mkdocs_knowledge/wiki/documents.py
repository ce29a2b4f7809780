"""Parses many notes: on every core, and only those that have not been parsed before."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import msgspec

from mkdocs_knowledge.extensions import transformers
from mkdocs_knowledge.markup.comments import escape_percents, strip_comments
from mkdocs_knowledge.markup.document import Document
from mkdocs_knowledge.markup.drawings import drop_drawing_data
from mkdocs_knowledge.markup.engines import Engine, ObsidianEngine
from mkdocs_knowledge.markup.footnotes import drop_uncited_footnotes
from mkdocs_knowledge.markup.parser import parse
from mkdocs_knowledge.markup.unsupported import find_unsupported
from mkdocs_knowledge.storage.cache import Cache, code_version, digest
from mkdocs_knowledge.storage.workers import can_fork, spread
from mkdocs_knowledge.vault.notes import Note, per_note

# In characters. A spawned worker takes about as long to start as to parse ten batches.
_BATCH, _WORTH_SPAWNING = 100_000, 10


@dataclass(frozen=True, slots=True)
class ParseJob:
    """All that a note's document depends on."""

    engine: str
    """Identifies the engine with all its settings."""
    text: str
    title: str
    drawing: bool
    transformers: tuple[str, ...]
    """Those that apply to only some notes, and do to this one."""

    @classmethod
    def of(cls, note: Note, engine: str = "") -> "ParseJob":
        return cls(engine, *_parse_inputs(note))


@per_note
def _parse_inputs(note: Note) -> tuple[str, str, bool, tuple[str, ...]]:
    optional = ((name, each.applies_to) for name, each in transformers().items())
    chosen = tuple(name for name, applies_to in optional if applies_to and applies_to(note))
    return note.body, note.properties.title, is_drawing(note), chosen


@dataclass(frozen=True, slots=True)
class Parsed:
    document: Document
    unclosed_line: int | None
    """How many lines stand above a comment that never ends."""
    unsupported: tuple[tuple[int, str], ...] = ()
    """What only Obsidian would show, with the number of lines above each."""


_DECODER = msgspec.msgpack.Decoder(Parsed)


def is_drawing(note: Note) -> bool:
    """Whether a note's name or frontmatter says that it is an Excalidraw drawing."""
    if note.is_revised:
        return False  # Its data is gone.
    is_named_so = note.path.lower().endswith(".excalidraw.md")
    return is_named_so or "excalidraw-plugin" in note.properties.data


def visible_text(text: str, engine: Engine, drawing: bool = False) -> tuple[str, int | None]:
    """Return what the engines and the export are given, and the line of an unclosed comment."""
    text, is_obsidian = (
        drop_drawing_data(text, is_drawing=drawing),
        isinstance(engine, ObsidianEngine),
    )
    text = text if is_obsidian else escape_percents(text)
    stripped = strip_comments(text, keep_directives=True, part_lists=is_obsidian)
    visible = drop_uncited_footnotes(stripped.text) if is_obsidian else stripped.text
    return visible.lstrip("\n"), stripped.unclosed_line


def parse_note(note: Note, engine: Engine) -> Parsed:
    return _parse(ParseJob.of(note), engine)


def _parse(job: ParseJob, engine: Engine) -> Parsed:
    visible, unclosed_line = visible_text(job.text, engine, job.drawing)
    document = parse(visible, engine, job.title, job.transformers)
    if not isinstance(engine, ObsidianEngine) or job.drawing:
        return Parsed(document, unclosed_line)
    return Parsed(document, unclosed_line, find_unsupported(job.text, trust_html=engine.trust_html))


class DocumentCache:
    """The engines must be pure: the same text always gives the same document."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._known: dict[ParseJob, Parsed] = {}

    def parse_all(
        self, jobs: Sequence[ParseJob], engines: Mapping[str, Engine], advance: Callable[[], None]
    ) -> Mapping[ParseJob, Parsed]:
        """What these jobs do not ask for is forgotten, in memory and on disk."""
        first_time = not self._known
        known = {job: self._known[job] for job in jobs if job in self._known}
        keys = {job: _key(job) for job in jobs if first_time or job not in known}
        stored = self._cache.read_all() if first_time else {}
        missing = [job for job, key in keys.items() if key not in stored]
        made = dict(
            zip(map(keys.__getitem__, missing), _make(missing, engines, advance), strict=True)
        )
        known |= {job: _DECODER.decode(made.get(key) or stored[key]) for job, key in keys.items()}
        if first_time:
            self._cache.update(made, kept=keys.values())
        self._known = known
        return known


def _key(job: ParseJob) -> str:
    return digest(
        code_version(), job.engine, job.title, str(job.drawing), *job.transformers, job.text
    )


def _make(
    jobs: Sequence[ParseJob], engines: Mapping[str, Engine], advance: Callable[[], None]
) -> Iterator[bytes]:
    batches, task = list(_batches(jobs)), partial(_parse_batch, engines)
    in_parallel = can_fork() or len(batches) > _WORTH_SPAWNING
    for batch in spread(task, batches) if in_parallel else map(task, batches):
        for encoded in batch:
            advance()
            yield encoded


def _batches(jobs: Sequence[ParseJob]) -> Iterator[Sequence[ParseJob]]:
    start = size = 0
    for end, job in enumerate(jobs, 1):
        size += len(job.text)
        if size >= _BATCH or end == len(jobs):
            yield jobs[start:end]
            start, size = end, 0


def _parse_batch(engines: Mapping[str, Engine], jobs: Sequence[ParseJob]) -> list[bytes]:
    parsed = (_parse(job, engines[job.engine]) for job in jobs)
    return list(map(msgspec.msgpack.encode, parsed))
