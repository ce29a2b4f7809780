"""Runs one benchmark, in a temporary folder and with a cache of its own.

A benchmark is a module with `add_arguments(parser)` and `run(options, scratch, report)`.
"""

import argparse
import os
import tempfile
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from benchmarks.report import Report

BENCHMARKS = {
    "browser": "What a page fetches, how soon its features show, and the graph's longest tasks",
    "build": "The build and the server, beside Hugo with Pagefind",
    "career": "The commands that keep the career graph",
    "commands": "Every command, on three sizes of vault",
    "cv": "Making, importing and exporting CVs",
    "ingest": "`ingest` and `capture`, and the quality of the local enrichment",
    "lessons": "Lessons and patterns, and the quality of their similarity",
    "meaning": "The ranking and the speed of each mode of search, and the MCP server",
    "memory": "Storing one file in a large vault, and batches of files",
    "search": "The site's search, beside Pagefind",
    "store": "The recall and the latency of the shared vector store",
}


def main(arguments: Sequence[str] | None = None) -> Report:
    chooser = argparse.ArgumentParser(
        "python -m benchmarks",
        epilog="\n".join(f"{name:10}{purpose}" for name, purpose in BENCHMARKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    chooser.add_argument("name", choices=BENCHMARKS, metavar="NAME")
    chooser.add_argument("arguments", nargs=argparse.REMAINDER, help="`NAME --help` lists them")
    chosen = chooser.parse_args(arguments)
    benchmark = import_module(f"benchmarks.{chosen.name}")
    parser = argparse.ArgumentParser(f"{chooser.prog} {chosen.name}", description=benchmark.__doc__)
    benchmark.add_arguments(parser)
    options, report = parser.parse_args(chosen.arguments), Report()
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.dict(os.environ, KNOWLEDGE_CACHE_DIR=f"{scratch}/cache", NO_MKDOCS_2_WARNING="1"),
    ):
        benchmark.run(options, Path(scratch), report)
    return report
