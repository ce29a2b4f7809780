"""Writes the memory out for other programs. It holds private text, so no site may get it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mkdocs_knowledge.commands.export.destination import open_destination, refuse_published
from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.memory.entries.holdings import Holdings
from mkdocs_knowledge.memory.entries.reports import Reports
from mkdocs_knowledge.memory.entries.vectors import Vector, vectors_of
from mkdocs_knowledge.problems import how_to_install
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.search.embedding.embedder import is_ready
from mkdocs_knowledge.search.embedding.settings import ModelError, is_installed

_GENERATOR = "knowledge memory export"
_NO_EXTRA = f"they need the `ai` extra. {how_to_install('ai')}"
_NO_MODEL = "the model is not on this machine. `knowledge search --mode semantic` downloads it"


@dataclass(frozen=True, slots=True)
class Exported:
    folder: str
    entries: int
    files: list[str]
    blocked: list[str]
    """Left out, because something that no export wrote is in their way."""
    edited: list[str]
    """Neither overwritten nor deleted, because someone has changed them."""
    no_vectors: str | None
    """Why there are none."""
    is_complete: bool

    def shortfalls(self) -> Iterator[str]:
        for name in self.blocked:
            yield f"error: {name} is left out: something that no export wrote is in its way."
        for name in self.edited:
            yield f"error: {name} was edited, so it is left as it is. Move it out of the folder."
        if self.no_vectors:
            yield f"warning: no vectors were written: {self.no_vectors}."


def export_memory(project: Project, homes: Sequence[Context], folder: Path) -> Exported:
    refuse_published(folder, project, "The export")
    with open_destination(folder, project.docs, _GENERATOR) as destination:
        holdings = list(map(Holdings, homes))
        vectors, cause = _vectors(project, holdings)
        files = Reports(holdings, vectors).files()
        done = destination.put(files, {})
    edited: list[str] = [*done.edited, *done.withdrawn]
    return Exported(
        folder=str(folder),
        entries=sum(len(each.entries) for each in holdings),
        files=sorted(files.keys() - done.blocked),
        blocked=list(done.blocked),
        edited=edited,
        no_vectors=cause,
        is_complete=not (done.blocked or edited) and cause in (None, _NO_EXTRA, _NO_MODEL),
    )


def _vectors(
    project: Project, holdings: Sequence[Holdings]
) -> tuple[dict[str, Vector] | None, str | None]:
    if not is_ready(project):
        return None, _NO_MODEL if is_installed() else _NO_EXTRA
    try:
        return vectors_of(project, holdings), None
    except ModelError as error:
        return None, str(error).rstrip(".")
