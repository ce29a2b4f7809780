"""Time `knowledge ingest` and `capture`, or score the import of saved pages."""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from statistics import fmean

import pyromark
from selectolax.lexbor import LexborHTMLParser

from benchmarks import measure
from benchmarks.ingest_corpus import make_corpus
from benchmarks.inputs import copy_as_site, make_repository
from benchmarks.report import Report
from mkdocs_knowledge.ingest.sources.files import FileReader

SOURCES = "sources: [{name: corpus, type: file, params: {path: ../corpus}}]\n"
CAPTURES = 21


def time_ingest(folder: Path, count: int, runs: int) -> tuple[int, float, float, str]:
    """Return the first run's notes, seconds and megabytes, and the seconds of further runs."""
    make_corpus(folder / "corpus", count)
    (vault := folder / "vault").mkdir()
    (vault / "sources.yaml").write_text(SOURCES)
    make_repository(vault)
    first = measure.knowledge("ingest", "--vault", vault, "--json")
    again = (measure.knowledge("ingest", "--vault", vault).seconds for _ in range(runs))
    created = json.loads(first.output)[0]["created"]
    return created, first.seconds, first.megabytes, ", ".join(f"{each:.2f}" for each in again)


def time_capture(vault: Path) -> list[float]:
    texts = (f"Idea {number}" for number in range(CAPTURES))
    return [measure.knowledge("capture", text, "--vault", vault).seconds for text in texts]


def score_pages(folder: Path, report: Report) -> None:
    """Compare the words of each `source.html`'s note with those of its `expected.html`."""
    scores = []
    for page in sorted(folder.glob("*/source.html")):
        (item,) = FileReader(str, {}).read(page, page.name, page.name)
        found = words_in(pyromark.html(getattr(item, "markdown", "")))
        wanted = words_in(page.with_name("expected.html").read_text("utf-8"))
        right = (found & wanted).total()
        scores.append((right / max(found.total(), 1), right / max(wanted.total(), 1)))
    means = (f"{fmean(column):.2f}" for column in zip(*scores, strict=True))
    report.table("Pages", "Precision", "Recall").add(str(len(scores)), *means)


def words_in(html: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", LexborHTMLParser(html).text(separator=" ").lower()))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("counts", nargs="*", type=int, help="sizes of corpus, such as 1000 10000")
    parser.add_argument("--capture", type=Path, metavar="VAULT", help="time it in a copy of this")
    parser.add_argument("--pages", type=Path, metavar="FOLDER", help="Readability's test pages")
    parser.add_argument("--runs", type=int, default=3, help="after the first")


def run(options: argparse.Namespace, scratch: Path, report: Report) -> None:
    if not (options.counts or options.capture or options.pages):
        raise SystemExit("Say what to measure: a size of corpus, --capture or --pages.")
    if options.counts:
        table = report.table("Documents", "Notes", "First run, seconds", "MB", "More runs, seconds")
        for count in options.counts:
            table.add(f"{count:,}", *time_ingest(scratch / str(count), count, options.runs))
    if options.capture:
        vault = copy_as_site(options.capture, scratch / "capture")
        report.timings("Commands").record("capture", time_capture(vault))
    if options.pages:
        score_pages(options.pages, report)
