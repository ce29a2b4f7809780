"""Measure the modes of search: their ranking, their speed, and that of the MCP server.

Run it with the project's environment. Each QUERIES file is as `benchmark-search` takes it.
"""

import argparse
import json
import os
import random
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from statistics import mean, median

import anyio
from mcp import Client, StdioServerParameters

from mkdocs_knowledge.api import Finder
from mkdocs_knowledge.search.service.modes import MODES

PARTS = ("ranking", "time", "mcp", "scale")
SAMPLE = 40
SCALE_NOTES, SCALE_SECTIONS = 10_000, 10


def report(name: str, seconds: Iterable[float]) -> None:
    times = sorted(1000 * each for each in seconds)
    print(f"{name}: median {median(times):.1f} ms, slowest {times[-1]:.1f} ms", flush=True)


def timed(action: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def ranking(vault: Path, cases: list[dict[str, str]]) -> None:
    finder = Finder(vault, shareable=True)
    for mode in MODES:
        ranks = defaultdict(list)
        for case in cases:
            paths = [result.path for result in finder.search(case["query"], mode=mode)]
            found = case["target"] in paths
            ranks[case["kind"]].append(1 / (paths.index(case["target"]) + 1) if found else 0)
        print(
            mode, *(f"{kind} {mean(of):.3f} ({len(of)})" for kind, of in ranks.items()), sep=" | "
        )


def speed(vault: Path, cases: list[dict[str, str]]) -> None:
    finder = Finder(vault, shareable=True)
    report("first hybrid search", [timed(finder.search, "start", mode="hybrid")])
    finder.related(cases[0]["target"])
    for mode in MODES:
        report(f"search, {mode}", (timed(finder.search, c["query"], mode=mode) for c in cases))
        report(f"related, {mode}", (timed(finder.related, c["target"], mode=mode) for c in cases))


async def over_mcp(vault: Path, cases: list[dict[str, str]]) -> None:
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
        report("MCP, start", [time.perf_counter() - start])
        report("MCP, first read", [await call("read", path=cases[0]["target"])])
        report("MCP, read", [await call("read", path=case["target"]) for case in cases])
        report(
            "MCP, search", [await call("search", query=c["query"], mode="keyword") for c in cases]
        )
        report("MCP, read after an edit", await after_edits(lambda: call("read", path="Edited")))
        search = await after_edits(lambda: call("search", query="edit", mode="keyword"))
        report("MCP, search after an edit", search)


def scale(vault: Path, cases: list[dict[str, str]], scratch: Path) -> None:
    """Each section is one chunk, of words drawn from the vault."""
    words = " ".join(file.read_text(errors="ignore") for file in vault.rglob("*.md")).split()
    words, chance = [word for word in words if word.isalpha()], random.Random(1)
    for note in range(SCALE_NOTES):
        texts = (" ".join(chance.choices(words, k=12)) for _ in range(SCALE_SECTIONS))
        body = "".join(f"## Part {at}\n\n{text}\n\n" for at, text in enumerate(texts))
        (scratch / f"Note {note}.md").write_text(body)
    finder = Finder(scratch)
    report("embedding 100,000 chunks", [timed(finder.search, "start", mode="semantic")])
    for mode in MODES[1:]:
        times = (timed(finder.search, case["query"], mode=mode) for case in cases)
        report(f"100,000 chunks, {mode}", times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path)
    parser.add_argument("queries", type=Path, nargs="+")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    given = parser.parse_args()
    lines = (line for file in given.queries for line in file.read_text().splitlines())
    cases = [case for case in map(json.loads, lines) if case["vault"] == given.vault.name]
    sample = cases[:: max(1, len(cases) // SAMPLE)]
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as scratch:
        os.environ["KNOWLEDGE_CACHE_DIR"] = cache
        if "time" in given.only:
            speed(given.vault, sample)
        if "ranking" in given.only:
            ranking(given.vault, cases)
        if "mcp" in given.only:
            anyio.run(over_mcp, shutil.copytree(given.vault, Path(cache, "vault")), sample)
        if "scale" in given.only:
            scale(given.vault, sample, Path(scratch))


if __name__ == "__main__":
    main()
