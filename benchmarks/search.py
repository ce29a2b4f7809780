"""Measure the search against Pagefind, on the same built site and in the same Chromium.

Pagefind needs `pip install "pagefind[bin]"`. QUERIES has a JSON object on each line:
{"vault": the vault folder's name, "kind", "query", "target": a note's path}.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median, quantiles
from urllib.parse import unquote

from playwright.sync_api import Browser

from benchmarks import chromium, measure
from benchmarks.inputs import Query, evenly, read_queries, reciprocal_ranks, without_labels
from benchmarks.report import Report
from benchmarks.search_contenders import (
    BLANK_PAGE,
    BOX,
    MODULE,
    PAGEFIND,
    Contender,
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


@dataclass(frozen=True)
class Bench:
    browser: Browser
    server: MeteredServer
    peers: Sequence[Contender]
    report: Report


def spread(values: Sequence[float]) -> tuple[float, float]:
    """Return the median and the 90th percentile."""
    return median(values), quantiles(values, n=10)[-1] if len(values) > 1 else values[0]


def report_ranking(bench: Bench, cases: list[Query], entries: list[SearchDocument]) -> None:
    paths = {unquote(entry.url): entry.path for entry in entries}
    queries, kinds = [case.query for case in cases], dict.fromkeys(case.kind for case in cases)
    table = bench.report.table("MRR@10", *kinds, "Mean of kinds", "Mean of queries")
    for contender in (MODULE, *bench.peers):
        answers = ask_warm(bench.browser, bench.server, contender, queries)
        ranks = reciprocal_ranks(cases, ([*map(paths.get, each.urls)] for each in answers))
        means = [mean(of_kind) for of_kind in ranks.values()]
        table.add(contender.name, *means, mean(means), sum(map(sum, ranks.values())) / len(cases))
    absent = {case.target for case in cases} - set(paths.values())
    bench.report.table("Targets", "Count").add("Not on the site", len(absent))


def report_bytes(bench: Bench, queries: Sequence[str]) -> None:
    table = bench.report.table(f"KB for ten results, {len(queries)} cold queries", "Median", "p90")
    for contender in (MODULE, BOX, *bench.peers):
        answers = [ask_cold(bench.browser, bench.server, contender, q, slow=False) for q in queries]
        table.add(contender.name, *spread([answer.size / 1000 for answer in answers]))


def report_time(bench: Bench, queries: Sequence[str]) -> None:
    title = f"ms on a slow link, {len(queries)} cold queries"
    table = bench.report.table(title, "First result", "First, p90", "Ten results", "Ten, p90")
    for contender in (MODULE, BOX, *bench.peers):
        answers = [ask_cold(bench.browser, bench.server, contender, q, slow=True) for q in queries]
        first, last = [a.first_ms for a in answers], [a.last_ms for a in answers]
        table.add(contender.name, *spread(first), *spread(last))


def report_scale(
    bench: Bench, entries: list[SearchDocument], queries: Sequence[str], folder: Path
) -> None:
    columns = ("Index files", "Build, ms", "KB", "KB, p90", "Ten results, ms", "ms, p90")
    table = bench.report.table("Notes", *columns)
    for times in (1, 10):
        notes, site = enlarge(entries, times), folder / f"times-{times}"
        start = time.perf_counter()
        files = build_index(notes, "en")
        build_ms = round(1000 * (time.perf_counter() - start))
        for name, content in files.items():
            (site / ASSETS / name).parent.mkdir(parents=True, exist_ok=True)
            (site / ASSETS / name).write_bytes(content)
        with serve(site) as server:
            answers = [ask_cold(bench.browser, server, MODULE, q, slow=False) for q in queries]
        sizes, waits = [a.size / 1000 for a in answers], [a.last_ms for a in answers]
        table.add(f"{len(notes):,}", len(files), build_ms, *spread(sizes), *spread(waits))


def report_python(assets: Path, queries: list[str], report: Report) -> None:
    def in_process(query: str) -> None:
        Searcher.from_folder(assets).search(query)

    def in_new_process(query: str) -> None:
        subprocess.run([sys.executable, "-c", ONE_QUERY, assets, query], check=True)

    table = report.table("ms in Python, index on disk", "Median", "p90", "Slowest")
    for name, search, asked in (
        ("Open the index and search", in_process, queries),
        ("The same in a new process", in_new_process, evenly(queries, TIME_SAMPLE)),
    ):
        times = [1000 * measure.seconds(search, query) for query in asked]
        table.add(name, *spread(times), max(times))


def serve(site: Path) -> MeteredServer:
    (site / BLANK_PAGE).write_text("<!doctype html><title>Benchmark</title>")
    return MeteredServer(site)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("vault", type=Path)
    parser.add_argument("queries", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--no-peer", action="store_true", help="measure without Pagefind")
    parser.add_argument("--pagefind-language", default="en", help="zh needs pagefind[extended]")


def run(options: argparse.Namespace, scratch: Path, report: Report) -> None:
    cases = read_queries([options.queries], options.vault)
    queries, site = [case.query for case in cases], scratch / "site"
    vault = without_labels(options.vault, cases, scratch)
    measure.knowledge("build", vault, "-o", site, "--default", "shareable")
    entries = entries_of(site / ASSETS)
    if peers := [] if options.no_peer else [PAGEFIND]:
        run_pagefind(site, (e.url for e in entries), scratch / "notes", options.pagefind_language)
    with chromium.launch() as browser, serve(site) as server:
        bench = Bench(browser, server, peers, report)
        parts = {
            "ranking": lambda: report_ranking(bench, cases, entries),
            "bytes": lambda: report_bytes(bench, evenly(queries, BYTES_SAMPLE)),
            "time": lambda: report_time(bench, evenly(queries, TIME_SAMPLE)),
            "scale": lambda: report_scale(bench, entries, evenly(queries, BYTES_SAMPLE), scratch),
            "python": lambda: report_python(site / ASSETS, queries, report),
        }
        for part in options.only:
            parts[part]()
