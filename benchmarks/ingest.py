"""Time `knowledge ingest` and `capture`, or score the local enrichment. Run it in `.venv`."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from datetime import date
from pathlib import Path

import yaml

from benchmarks.ingest_corpus import make_corpus
from mkdocs_knowledge.contexts import find_context
from mkdocs_knowledge.ingest.actions import ActionItem, find_checkboxes
from mkdocs_knowledge.ingest.enrichment.enricher import Enricher
from mkdocs_knowledge.ingest.enrichment.models import EnrichmentInput
from mkdocs_knowledge.ingest.pipeline import build_services
from mkdocs_knowledge.ingest.transaction import Transaction
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.text.filenames import slug

SAMPLE = Path(__file__).parent / "samples/enrichment_sample.yaml"
SAMPLE_DAY = date(2026, 3, 2)
SOURCES = "sources: [{name: corpus, type: file, params: {path: ../corpus}}]\n"
GIT = ("init --quiet", "config user.name Benchmark", "config user.email benchmark@example.org")
REPEATS, CAPTURES = 3, 21


def timed(*arguments: object) -> tuple[float, float, bytes]:
    """The wall seconds, the peak megabytes and the output of a new process."""
    command = [sys.executable, "-m", "mkdocs_knowledge", *map(str, arguments)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`knowledge {arguments[0]}` failed.")
    return time.perf_counter() - start, usage.ru_maxrss / 1024, output


def time_ingest(folder: Path, count: int) -> None:
    make_corpus(folder / "corpus", count)
    (vault := folder / "vault").mkdir()
    (vault / "sources.yaml").write_text(SOURCES)
    for step in GIT:
        subprocess.run(["git", *step.split()], cwd=vault, check=True)
    first, megabytes, output = timed("ingest", "--vault", vault, "--json")
    created = json.loads(output)[0]["created"]
    again = [timed("ingest", "--vault", vault)[0] for _ in range(REPEATS)]
    print(
        f"{created:,} notes from {count:,} documents: {first:.2f} s, "
        f"{first / count * 1000:.2f} ms each, {megabytes:.0f} MB. Again: "
        + ", ".join(f"{seconds:.2f} s ({first / seconds:.1f}x)" for seconds in again)
    )


def time_capture(folder: Path, vault: Path) -> None:
    shutil.copytree(vault, folder / "docs")
    (folder / "mkdocs.yml").write_text("site_name: Benchmark\nplugins: [knowledge]\n")
    runs = [timed("capture", f"Idea {n}", "--vault", folder / "docs")[0] for n in range(CAPTURES)]
    print(f"capture: median {statistics.median(runs) * 1000:.0f} ms, most {max(runs) * 1000:.0f}")


def score(folder: Path) -> None:
    sample = yaml.safe_load(SAMPLE.read_bytes())
    enricher = enricher_for(folder, sample)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in sample["texts"]:
        for kind, (found, wanted) in compare(enricher, entry).items():
            totals[kind].update(right=len(found & wanted), found=len(found), wanted=len(wanted))
    for kind, n in totals.items():
        print(f"{kind:9} precision {n['right']}/{n['found']}, recall {n['right']}/{n['wanted']}")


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
    """What was found and what was wanted. The inbox stands for no category."""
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, help="sizes of corpus, such as 1000 10000")
    parser.add_argument("--capture", type=Path, metavar="VAULT", help="time it in a copy of this")
    parser.add_argument("--quality", action="store_true", help="score the held-out sample")
    asked = parser.parse_args()
    if not (asked.counts or asked.capture or asked.quality):
        parser.error("say what to measure")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KNOWLEDGE_CACHE_DIR"] = f"{scratch}/cache"
        for count in asked.counts:
            time_ingest(Path(scratch, str(count)), count)
        if asked.capture:
            time_capture(Path(scratch, "capture"), asked.capture)
        if asked.quality:
            score(Path(scratch, "quality"))


if __name__ == "__main__":
    main()
