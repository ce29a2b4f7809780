"""A vector for each entry, from the model that search uses."""

from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_knowledge.ingest.artifacts import short_hash
from mkdocs_knowledge.memory.entries.holdings import Holdings
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.search.embedding.embedder import open_embedder

_READ = 20_000  # Characters. The mean of more chunks would say ever less.
_DIGITS = 6


@dataclass(frozen=True, slots=True)
class Vector:
    id: str
    model: str
    tokens: int
    numbers: list[float]

    def as_json(self, entry: str) -> dict[str, object]:
        names = {"embeddingId": self.id, "artifactId": entry, "model": self.model}
        return names | {"embeddingSize": len(self.numbers), "vector": self.numbers}


def vectors_of(project: Project, holdings: Sequence[Holdings]) -> dict[str, Vector]:
    """By the entries' ids. Raises `ModelError` if the model fails."""
    embedder = open_embedder(project, [h.home.name for h in holdings if h.home.scope.contexts])
    texts = {e.record.id: e.note.body[:_READ] for each in holdings for e in each.entries}
    names = sorted(texts)
    rows = embedder.vectors(texts[name] for name in names)
    return {
        name: Vector(
            id=f"vec-{short_hash(embedder.name, name, texts[name])}",
            model=embedder.name,
            tokens=embedder.tokens(texts[name]),
            numbers=[round(number, _DIGITS) for number in row.tolist()],
        )
        for name, row in zip(names, rows, strict=True)
    }
