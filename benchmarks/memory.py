"""Time `knowledge memory`: one file in a large vault, and batches of files."""

import argparse
import json
import random
import shutil
from collections.abc import Callable
from pathlib import Path

from benchmarks import measure
from benchmarks.report import Report
from mkdocs_knowledge.contexts import find_context
from mkdocs_knowledge.memory.entries.dashboard import dashboard
from mkdocs_knowledge.memory.entries.submissions import EntryMetadata, Submission
from mkdocs_knowledge.memory.entries.writer import remember
from mkdocs_knowledge.memory.events import EventType, append
from mkdocs_knowledge.project.project import Project

ORIGIN = {"trace": "run", "agent": "benchmark", "module": "Billing"}
OPTIONS = [f"--{name}={value}" for name, value in ORIGIN.items()]
WORDS = "refund gateway invoice ledger tenant booking queue retry payout audit limit fee".split()
LINES = {
    "md": "The {} sends each {} to the {}.\n",
    "py": "{} = {}({})\n",
    "feature": "    Given a {} with a {} and a {}\n",
    "yaml": "- {}: [{}, {}]\n",
    "jsonl": '{{"{}": ["{}", "{}"]}}\n',
}
REPEATS, LINES_PER_FILE = 11, 80


def make_files(folder: Path, count: int, seed: int) -> list[Path]:
    chance, files = random.Random(seed), []
    folder.mkdir(exist_ok=True)
    for number in range(count):
        suffix, line = list(LINES.items())[number % len(LINES)]
        lines = (line.format(*chance.sample(WORDS, 3)) for _ in range(LINES_PER_FILE))
        files.append(folder / f"{number}.{suffix}")
        files[-1].write_text("".join(lines))
    return files


def memory(vault: Path, *arguments: object) -> measure.Usage:
    return measure.knowledge("memory", *arguments, "--vault", vault)


def for_each_number(work: Callable[[int], object]) -> list[float]:
    return [measure.seconds(work, number) for number in range(REPEATS)]


def time_one(folder: Path, original: Path | None, report: Report) -> None:
    vault = folder / "large"
    shutil.copytree(original, vault) if original else vault.mkdir()
    files, home = make_files(folder / "single", REPEATS, 0), find_context(Project.find(vault), [])

    def in_process(number: int) -> None:
        facts = EntryMetadata(title=f"Thought {number}", **ORIGIN)
        remember(home, Submission.of_text(files[0].read_text(), facts))

    table = report.timings("One file")
    table.record("add", [memory(vault, "add", file, *OPTIONS).seconds for file in files])
    table.record("remember, in process", for_each_number(in_process))
    table.record(
        "an event, in process", for_each_number(lambda n: append(home, EventType.TAGGED, str(n)))
    )


def time_batch(folder: Path, count: int, report: Report) -> None:
    (vault := folder / f"vault-{count}").mkdir()
    files = folder / f"files-{count}"
    table = report.table(f"Adding {count:,} files", "Entries after", "Seconds", "ms each", "CPU")
    for name, seed in (("new", 1), ("duplicates", 1), ("new versions", 2)):
        make_files(files, count, seed)
        used = memory(vault, "add", files, *OPTIONS)
        entries = len(json.loads(memory(vault, "list", "--json").output))
        table.add(name, entries, used.seconds, 1000 * used.seconds / count, used.cpu_seconds)
    timings = report.timings(f"Reading {count:,} files")
    for command in (["list"], ["trace", "run"], ["history", "0.md"]):
        timings.record(command[0], [memory(vault, *command).seconds])
    project = Project.find(vault)
    timings.record("dashboard", measure.repeat(lambda: dashboard(project, [], str), REPEATS))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("vault", type=Path, nargs="?", help="a large vault, which is copied")
    parser.add_argument("--counts", type=int, nargs="+", default=[250, 1000, 4000])


def run(options: argparse.Namespace, scratch: Path, report: Report) -> None:
    time_one(scratch, options.vault, report)
    for count in options.counts:
        time_batch(scratch, count, report)
