"""Time `knowledge memory`: one file in a large vault, and batches of files. Run it in `.venv`."""

import argparse
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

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


def timed(*arguments: object) -> tuple[float, float]:
    """The wall and the CPU seconds of a new process."""
    command = [sys.executable, "-m", "mkdocs_knowledge", "memory", *map(str, arguments)]
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, sum(after[:2]) - sum(before[:2])


def median_ms(work) -> str:
    seconds = []
    for number in range(REPEATS):
        start = time.perf_counter()
        work(number)
        seconds.append(time.perf_counter() - start)
    return f"{statistics.median(seconds) * 1000:.1f} ms"


def time_one(folder: Path, original: Path | None) -> None:
    vault = folder / "large"
    shutil.copytree(original, vault) if original else vault.mkdir()
    files, home = make_files(folder / "single", REPEATS, 0), find_context(Project.find(vault), [])

    def in_process(number: int) -> None:
        facts = EntryMetadata(title=f"Thought {number}", **ORIGIN)
        remember(home, Submission.of_text(files[0].read_text(), facts))

    print("add, one file:", median_ms(lambda n: timed("add", files[n], "--vault", vault, *OPTIONS)))
    print("remember, in process:", median_ms(in_process))
    print("an event, in process:", median_ms(lambda n: append(home, EventType.TAGGED, str(n))))


def time_batch(folder: Path, count: int) -> None:
    (vault := folder / f"vault-{count}").mkdir()
    files = folder / f"files-{count}"
    for name, seed in (("new", 1), ("duplicates", 1), ("new versions", 2)):
        make_files(files, count, seed)
        wall, cpu = timed("add", files, "--vault", vault, *OPTIONS)
        each = wall / count * 1000
        print(f"add, {count:,} {name}: {wall:.2f} s, {each:.1f} ms each, {cpu:.2f} s of CPU")
    for command in (["list"], ["trace", "run"], ["history", "0.md"]):
        print(f"  {command[0]}: {timed(*command, '--vault', vault)[0]:.2f} s")
    print("  dashboard:", median_ms(lambda _: dashboard(vault, [], str)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path, nargs="?", help="a large vault, which is copied")
    parser.add_argument("--counts", type=int, nargs="+", default=[250, 1000, 4000])
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KNOWLEDGE_CACHE_DIR"] = str(Path(scratch, "cache"))
        time_one(Path(scratch), asked.vault)
        for count in asked.counts:
            time_batch(Path(scratch), count)
