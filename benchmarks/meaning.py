"""Measure the modes of search: their ranking, their speed, and that of the MCP server.

Each QUERIES file is as the benchmark `search` takes it.
"""

import argparse
import os
import random
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from statistics import mean

import anyio
from mcp import Client, StdioServerParameters

from benchmarks import measure
from benchmarks.inputs import Query, copy_as_site, evenly, read_queries, reciprocal_ranks, write
from benchmarks.report import Report, Timings
from mkdocs_knowledge.api import Finder
from mkdocs_knowledge.search.service.modes import MODES

PARTS = ("ranking", "time", "mcp", "scale")
SAMPLE = 40
SCALE_NOTES, SCALE_SECTIONS = 10_000, 10


def ranking(vault: Path, cases: Sequence[Query], modes: Sequence[str], report: Report) -> None:
    finder, kinds = Finder(vault, shareable=True), Counter(case.kind for case in cases)
    table = report.table("MRR", *(f"{kind} ({count})" for kind, count in kinds.items()))
    for mode in modes:
        answers = ([hit.path for hit in finder.search(case.query, mode=mode)] for case in cases)
        table.add(mode, *map(mean, reciprocal_ranks(cases, answers).values()))


def speed(vault: Path, cases: Sequence[Query], modes: Sequence[str], table: Timings) -> None:
    finder = Finder(vault, shareable=True)
    first = measure.seconds(finder.search, "start", mode=modes[-1])
    table.record(f"first search, {modes[-1]}", [first])
    finder.related(cases[0].target, mode=modes[-1])
    for mode in modes:
        searches = [measure.seconds(finder.search, case.query, mode=mode) for case in cases]
        table.record(f"search, {mode}", searches)
        related = [measure.seconds(finder.related, case.target, mode=mode) for case in cases]
        table.record(f"related, {mode}", related)


async def over_mcp(vault: Path, cases: Sequence[Query], table: Timings) -> None:
    async def call(tool: str, **arguments: object) -> float:
        start = time.perf_counter()
        assert not (await client.call_tool(tool, arguments)).is_error
        return time.perf_counter() - start

    async def after_edits(ask: Callable[[], Awaitable[float]]) -> list[float]:
        times = []
        for number in range(5):
            (vault / "Edited.md").write_text(f"Edit {number} at {time.time()}.")
            times.append(await ask())
        return times

    arguments = ["-m", "mkdocs_knowledge", "mcp", "--vault", str(vault)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    start = time.perf_counter()
    async with Client(server) as client:
        table.record("start", [time.perf_counter() - start])
        table.record("first read", [await call("read", path=cases[0].target)])
        table.record("read", [await call("read", path=case.target) for case in cases])
        table.record("search", [await call("search", query=c.query, mode="keyword") for c in cases])
        table.record("read after an edit", await after_edits(lambda: call("read", path="Edited")))
        search = await after_edits(lambda: call("search", query="edit", mode="keyword"))
        table.record("search after an edit", search)


def scale(vault: Path, cases: Sequence[Query], folder: Path, table: Timings) -> None:
    """Time searches in a generated vault. Each section is one chunk of the real one's words."""
    words = " ".join(file.read_text(errors="ignore") for file in vault.rglob("*.md")).split()
    words, chance = [word for word in words if word.isalpha()], random.Random(1)
    for note in range(SCALE_NOTES):
        texts = (" ".join(chance.choices(words, k=12)) for _ in range(SCALE_SECTIONS))
        body = "".join(f"## Part {at}\n\n{text}\n\n" for at, text in enumerate(texts))
        write(folder / f"Note {note}.md", body)
    finder = Finder(folder)
    table.record("embedding", [measure.seconds(finder.search, "start", mode="semantic")])
    for mode in MODES[1:]:
        table.record(mode, [measure.seconds(finder.search, c.query, mode=mode) for c in cases])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("vault", type=Path)
    parser.add_argument("queries", type=Path, nargs="+")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES)


def run(options: argparse.Namespace, scratch: Path, report: Report) -> None:
    cases = read_queries(options.queries, options.vault)
    vault, sample = copy_as_site(options.vault, scratch / "site"), evenly(cases, SAMPLE)
    if "time" in options.only:
        speed(vault, sample, options.modes, report.timings("In process"))
    if "ranking" in options.only:
        ranking(vault, cases, options.modes, report)
    if "mcp" in options.only:
        anyio.run(over_mcp, vault, sample, report.timings("MCP"))
    if "scale" in options.only:
        table = report.timings(f"{SCALE_NOTES * SCALE_SECTIONS:,} chunks")
        scale(vault, sample, scratch / "large", table)
