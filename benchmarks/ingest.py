"""Time `knowledge ingest` and `capture`, or score the local enrichment."""

import argparse
import json
from collections import Counter, defaultdict
from datetime import date
from pathlib import Path

import yaml

from benchmarks import measure
from benchmarks.ingest_corpus import make_corpus
from benchmarks.inputs import SAMPLES, copy_as_site, make_repository
from benchmarks.report import Report
from mkdocs_knowledge.contexts import find_context
from mkdocs_knowledge.ingest.actions import ActionItem, find_checkboxes
from mkdocs_knowledge.ingest.enrichment.enricher import Enricher
from mkdocs_knowledge.ingest.enrichment.models import EnrichmentInput
from mkdocs_knowledge.ingest.pipeline import build_services
from mkdocs_knowledge.ingest.transaction import Transaction
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.text.filenames import slug

SAMPLE = SAMPLES / "enrichment_sample.yaml"
SAMPLE_DAY = date(2026, 3, 2)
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


def score(folder: Path, report: Report) -> None:
    sample = yaml.safe_load(SAMPLE.read_bytes())
    enricher = enricher_for(folder, sample)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in sample["texts"]:
        for kind, (found, wanted) in compare(enricher, entry).items():
            totals[kind].update(right=len(found & wanted), found=len(found), wanted=len(wanted))
    table = report.table("Enrichment", "Right", "Found", "Wanted")
    for kind, total in totals.items():
        table.add(kind, total["right"], total["found"], total["wanted"])


def enricher_for(vault: Path, sample: dict) -> Enricher:
    for kind in ("people", "projects"):
        (vault / kind).mkdir(parents=True)
        for name in sample[kind]:
            (vault / kind / f"{slug(name)}.md").write_text(f"---\ntitle: {name}\n---\n", "utf-8")
    (vault / "tags.md").write_text(f"---\ntags: {sample['tags']}\n---\n", "utf-8")
    home = find_context(Project.find(vault), ())
    services = build_services(home, dry=True)
    return services.enricher(Transaction(home, services.config, dry=True, commits=False))


def compare(enricher: Enricher, entry: dict) -> dict[str, tuple[set, set]]:
    """Return what was found and what was wanted. The inbox stands for no category."""
    labels = defaultdict(list, entry["labels"])
    found = enricher.enrich(EnrichmentInput(entry["title"], entry["text"], SAMPLE_DAY))
    actions = [
        *found.actions,
        *(box.action for box in find_checkboxes(entry["text"]) if not box.done),
    ]
    keyed = {keyword(action, labels["actions"]): action for action in actions}
    return {
        "category": ({found.category} - {"inbox"}, {labels["category"]} - {"inbox"}),
        "tags": (set(found.tags), set(labels["tags"])),
        **{
            kind: (set(getattr(found, kind)), {f"[[{kind}/{slug(n)}]]" for n in labels[kind]})
            for kind in ("people", "projects")
        },
        "actions": (set(keyed), {word for word, _, _ in labels["actions"]}),
        "assignees": (
            {(word, slug(a.assignee)) for word, a in keyed.items() if a.assignee},
            {(word, slug(who)) for word, who, _ in labels["actions"] if who},
        ),
        "deadlines": (
            {(word, a.deadline) for word, a in keyed.items() if a.deadline},
            {(word, str(day)) for word, _, day in labels["actions"] if day},
        ),
    }


def keyword(action: ActionItem, labels: list) -> str:
    return next((word for word, *_ in labels if word in action.description), action.description)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("counts", nargs="*", type=int, help="sizes of corpus, such as 1000 10000")
    parser.add_argument("--capture", type=Path, metavar="VAULT", help="time it in a copy of this")
    parser.add_argument("--quality", action="store_true", help="score the held-out sample")
    parser.add_argument("--runs", type=int, default=3, help="after the first")


def run(options: argparse.Namespace, scratch: Path, report: Report) -> None:
    if not (options.counts or options.capture or options.quality):
        raise SystemExit("Say what to measure: a size of corpus, --capture or --quality.")
    if options.counts:
        table = report.table("Documents", "Notes", "First run, seconds", "MB", "More runs, seconds")
        for count in options.counts:
            table.add(f"{count:,}", *time_ingest(scratch / str(count), count, options.runs))
    if options.capture:
        vault = copy_as_site(options.capture, scratch / "capture")
        report.timings("Commands").record("capture", time_capture(vault))
    if options.quality:
        score(scratch / "quality", report)
