"""Measure the search against Pagefind, on the same built site and in the same Chromium.

Run it with the project's environment, after `pip install "pagefind[bin]"`. QUERIES has a JSON
object on each line: {"vault": the vault folder's name, "kind", "query", "target": a note's path}.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median, quantiles
from urllib.parse import unquote

from playwright.sync_api import Browser, sync_playwright

from benchmarks.search_contenders import (
    BLANK_PAGE,
    BOX,
    MODULE,
    PAGEFIND,
    ask_cold,
    ask_warm,
    run_pagefind,
)
from benchmarks.search_corpus import enlarge, entries_of
from benchmarks.search_server import MeteredServer
from mkdocs_knowledge.search.documents import SearchDocument
from mkdocs_knowledge.search.index import build_index
from mkdocs_knowledge.search.searcher import Searcher

ASSETS = "assets/knowledge"
PARTS = ("ranking", "bytes", "time", "scale", "python")
BYTES_SAMPLE = 60
TIME_SAMPLE = 20
ONE_QUERY = """
import pathlib, sys
from mkdocs_knowledge.search.searcher import Searcher
Searcher.from_folder(pathlib.Path(sys.argv[1])).search(sys.argv[2])
"""


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|" + "---|" * len(headings))


def spread(values: Sequence[float]) -> tuple[str, str]:
    return f"{median(values):.1f}", f"{quantiles(values, n=10)[-1]:.1f}"


def sample(queries: list[str], size: int) -> list[str]:
    """Evenly spaced, so that each kind of query has its share."""
    return queries[:: max(1, len(queries) // size)]


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def report_ranking(
    browser: Browser,
    server: MeteredServer,
    cases: list[dict[str, str]],
    entries: list[SearchDocument],
) -> None:
    urls = {entry.path: unquote(entry.url) for entry in entries}
    queries = [case["query"] for case in cases]
    kinds = dict.fromkeys(case["kind"] for case in cases)
    table("MRR@10", *kinds, "Mean of kinds", "Mean of queries")
    for contender in (MODULE, PAGEFIND):
        ranks = defaultdict(list)
        for case, answer in zip(cases, ask_warm(browser, server, contender, queries), strict=True):
            target = urls.get(case["target"])
            found = target in answer.urls
            ranks[case["kind"]].append(1 / (answer.urls.index(target) + 1) if found else 0)
        means = [mean(of_kind) for of_kind in ranks.values()]
        overall = sum(map(sum, ranks.values())) / len(cases)
        row(contender.name, *(f"{value:.3f}" for value in (*means, mean(means), overall)))
    print(f"\nTargets that are not on the site: {sum(c['target'] not in urls for c in cases)}")


def report_bytes(browser: Browser, server: MeteredServer, queries: list[str]) -> None:
    table(f"KB for ten results, {len(queries)} cold queries", "Median", "p90")
    for contender in (MODULE, BOX, PAGEFIND):
        answers = [ask_cold(browser, server, contender, query, slow=False) for query in queries]
        row(contender.name, *spread([answer.size / 1000 for answer in answers]))


def report_time(browser: Browser, server: MeteredServer, queries: list[str]) -> None:
    heading = f"ms on a slow link, {len(queries)} cold queries"
    table(heading, "First result, median", "p90", "Ten results, median", "p90")
    for contender in (MODULE, BOX, PAGEFIND):
        answers = [ask_cold(browser, server, contender, query, slow=True) for query in queries]
        first, last = [a.first_ms for a in answers], [a.last_ms for a in answers]
        row(contender.name, *spread(first), *spread(last))


def report_scale(
    browser: Browser, entries: list[SearchDocument], queries: list[str], folder: Path
) -> None:
    table("Notes", "Index files", "Build, ms", "KB, median", "p90", "Ten results, ms", "p90")
    for times in (1, 10):
        notes, site = enlarge(entries, times), folder / f"times-{times}"
        start = time.perf_counter()
        files = build_index(notes, "en")
        build_ms = round(1000 * (time.perf_counter() - start))
        for name, content in files.items():
            (site / ASSETS / name).parent.mkdir(parents=True, exist_ok=True)
            (site / ASSETS / name).write_bytes(content)
        server = serve(site)
        answers = [ask_cold(browser, server, MODULE, query, slow=False) for query in queries]
        sizes, waits = [a.size / 1000 for a in answers], [a.last_ms for a in answers]
        row(len(notes), len(files), build_ms, *spread(sizes), *spread(waits))


def report_python(assets: Path, queries: list[str]) -> None:
    def in_process(query: str) -> None:
        Searcher.from_folder(assets).search(query)

    def in_new_process(query: str) -> None:
        subprocess.run([sys.executable, "-c", ONE_QUERY, assets, query], check=True)

    table("ms in Python, index on disk", "Median", "p90", "Slowest")
    for name, search, asked in (
        ("Open the index and search", in_process, queries),
        ("The same in a new process", in_new_process, sample(queries, TIME_SAMPLE)),
    ):
        times = [milliseconds(partial(search, query)) for query in asked]
        row(name, *spread(times), f"{max(times):.1f}")


def serve(site: Path) -> MeteredServer:
    (site / BLANK_PAGE).write_text("<!doctype html><title>Benchmark</title>")
    return MeteredServer(site)


def benchmark(options: argparse.Namespace, browser: Browser, folder: Path) -> None:
    cases = [json.loads(line) for line in options.queries.read_text("utf-8").splitlines()]
    cases = [case for case in cases if case["vault"] == options.vault.name]
    if not cases:
        sys.exit(f"{options.queries} has no queries for a vault named {options.vault.name}.")
    queries = [case["query"] for case in cases]
    site = folder / "site"
    knowledge = Path(sys.executable).with_name("knowledge")
    subprocess.run([knowledge, "build", options.vault, "-o", site], check=True)
    entries = entries_of(site / ASSETS)
    run_pagefind(site, (e.url for e in entries), folder / "notes", options.pagefind_language)
    server = serve(site)
    reports = {
        "ranking": lambda: report_ranking(browser, server, cases, entries),
        "bytes": lambda: report_bytes(browser, server, sample(queries, BYTES_SAMPLE)),
        "time": lambda: report_time(browser, server, sample(queries, TIME_SAMPLE)),
        "scale": lambda: report_scale(browser, entries, sample(queries, BYTES_SAMPLE), folder),
        "python": lambda: report_python(site / ASSETS, queries),
    }
    for part in options.only:
        reports[part]()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=lambda path: Path(path).resolve())
    parser.add_argument("queries", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--pagefind-language", default="en", help="zh needs pagefind[extended]")
    options = parser.parse_args()
    chromium = shutil.which("chromium") or sys.exit("The benchmark needs `chromium` on PATH.")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        benchmark(options, playwright.chromium.launch(executable_path=chromium), Path(folder))


if __name__ == "__main__":
    main()
