"""Measure the shared vector store: its recall against exact search, and its latency.

Embedding a million chunks takes hours, so each vector is a random blend of three that the default
model gave for paragraphs of VAULT. The queries are real. Each QUERIES file is as `search` takes it.
"""

import argparse
import time
from pathlib import Path
from statistics import mean, median, quantiles

import numpy as np

from benchmarks import measure, postgres
from benchmarks.inputs import evenly, read_queries
from benchmarks.report import Report
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.search.embedding.embedder import ChunkVectors, Vectors, unit_length
from mkdocs_knowledge.search.embedding.models import open_embedder
from mkdocs_knowledge.search.embedding.postgres import CANDIDATES, Database, VectorTable

PARAGRAPHS, QUERIES, BEST = 4_000, 100, 10
SERVER = {
    "shared_buffers": "2GB",
    "maintenance_work_mem": "2GB",
    "max_parallel_maintenance_workers": 0,
    "fsync": "off",
}
COLUMNS = ("Recall@10", "Median ms", "95th percentile ms", "Storing s", "Indexing s", "MB")


def blends(real: Vectors, count: int) -> Vectors:
    chance = np.random.default_rng(1)
    vectors = np.empty((count, real.shape[1]), np.float32)
    for part in np.array_split(vectors, count // 10_000 + 1):
        weights = chance.dirichlet([1, 1, 1], len(part))[:, :, None]
        part[:] = unit_length(
            (real[chance.integers(len(real), size=(len(part), 3))] * weights).sum(1)
        )
    return vectors


def figures(database: Database, vectors: Vectors, queries: Vectors) -> list[float]:
    def embed(keys: list[str]) -> list[ChunkVectors]:
        return [ChunkVectors([0], vectors[int(key)].tobytes()) for key in keys]

    table = VectorTable(database, "public", [str(len(vectors))], vectors.shape[1])
    storing = measure.seconds(table.fill, [f"{n:032}" for n in range(len(vectors))], embed)
    indexing = measure.seconds(table.create_index)
    recalls, times = [], []
    for query in queries:
        start = time.perf_counter()
        scored = table.best_chunks(query, table.nearest(query, CANDIDATES))
        times.append(1000 * (time.perf_counter() - start))
        found = {int(key) for key, *_ in sorted(scored, key=lambda row: -row[1])[:BEST]}
        recalls.append(len(found & set(np.argpartition(-(vectors @ query), BEST)[:BEST])) / BEST)
    with database.connect() as connection:
        ((size,),) = connection.execute("SELECT pg_total_relation_size(%s)", [table.name])
    return [mean(recalls), median(times), quantiles(times, n=20)[-1], storing, indexing, size / 1e6]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("vault", type=Path)
    parser.add_argument("queries", type=Path, nargs="+")
    parser.add_argument("--chunks", type=int, nargs="+", default=[100_000, 1_000_000])


def run(options: argparse.Namespace, scratch: Path, report: Report) -> None:
    if not postgres.is_installed():
        raise SystemExit(postgres.ADVICE)
    embedder = open_embedder(Project(scratch))
    texts = (file.read_text(errors="ignore") for file in sorted(options.vault.rglob("*.md")))
    paragraphs = {p[:300]: None for text in texts for p in text.split("\n\n") if p[:1].isalpha()}
    real = embedder.vectors(evenly(list(paragraphs), PARAGRAPHS))
    cases = evenly(read_queries(options.queries, options.vault), QUERIES)
    queries = np.stack([embedder.query(case.query) for case in cases])
    table = report.table("Chunks", *COLUMNS)
    with postgres.running(**SERVER) as url:
        for count in options.chunks:
            table.add(f"{count:,}", *figures(Database(url), blends(real, count), queries))
