"""Time every command as a whole process: on 20 of a vault's notes, on all, and on ten times all.

It works on copies. The cache is warm, and one note is edited before each run, except where a row
says otherwise. The model's first reading is not timed.
"""

import argparse
import shlex
import shutil
from pathlib import Path
from statistics import median
from uuid import uuid4

from benchmarks import measure
from benchmarks.inputs import enlarge, evenly, make_repository
from benchmarks.report import Report

SAMPLE = Path(__file__).parent.parent / "tests/career/sample"
UNEDITED = " # unedited"
COMMANDS = f"""\
--help
build docs -o site
list
check
status
export exported
diff HEAD
search "daily notes"{UNEDITED}
search "daily notes"
search "daily notes" --where status=draft{UNEDITED}
search "draw a diagram" --mode hybrid{UNEDITED}
search "draw a diagram" --mode hybrid
context "daily notes"{UNEDITED}
related Probe.md{UNEDITED}
duplicates{UNEDITED}
new Note WORD
mv Moved-LAST.md Moved-WORD.md
capture "A thought about WORD."
link --search kiln
ingest Document.txt
tasks
lesson add --category backend --problem "The WORD failed." --solution "Restart it."
lesson list
pattern list
pattern apply atomic-file-write
pattern suggest
memory add Document.txt --trace run --agent writer --module docs
memory list
memory history Document.txt
memory review
memory export entries
career validate
career index
career review
career interview maren-oduya --json
career intro maren-oduya --topic logistics
career cv maren-oduya --posting Document.txt
career export maren-oduya""".split("\n")


class Site:
    """A project in a repository, whose vault is the folder's `docs`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.moved = folder, "0"
        shutil.copytree(SAMPLE, folder / "docs", dirs_exist_ok=True)
        (folder / "docs/Moved-0.md").write_text("A note to move.")
        (folder / "docs/Mover.md").write_text("See [[Moved-0]].")
        self.edit()
        self.run("init --patterns")
        make_repository(folder)

    def edit(self) -> None:
        text = f"Requirements:\n\n- Python and SQL\n- The kiln {uuid4().hex} fires stoneware.\n"
        for file in ("docs/Probe.md", "Document.txt"):
            (self.folder / file).write_text(text)

    def run(self, command: str) -> float:
        word = uuid4().hex[:8]
        typed = command.replace("WORD", word).replace("LAST", self.moved)
        self.moved = word if "LAST" in command else self.moved
        arguments = shlex.split(typed, comments=True)
        return measure.knowledge(*arguments, cwd=self.folder, worst_status=1).seconds

    def time(self, command: str, runs: int) -> float:
        self.run(command)
        times = []
        for _ in range(runs):
            if not command.endswith(UNEDITED):
                self.edit()
            times.append(self.run(command))
        return median(times)


def copy(vault: Path, size: str, docs: Path) -> None:
    if size == "large":
        enlarge(vault, docs, 10)
    elif size == "whole":
        shutil.copytree(vault, docs)
    else:
        notes = sorted(vault.rglob("*.md"))
        docs.mkdir(parents=True)
        for note in evenly(notes, 20)[:20]:
            shutil.copy(note, docs)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("vault", type=Path)
    sizes = ["small", "whole", "large"]
    parser.add_argument("--sizes", nargs="+", choices=sizes, default=sizes)
    parser.add_argument("--only", nargs="+", default=[""], help="The commands that start so.")
    parser.add_argument("--runs", type=int, default=3)


def run(options: argparse.Namespace, scratch: Path, report: Report) -> None:
    for size in options.sizes:
        copy(options.vault, size, scratch / size / "docs")
    sites = [Site(scratch / size) for size in options.sizes]
    table = report.table("Seconds", *options.sizes)
    for command in (each for each in COMMANDS if each.startswith(tuple(options.only))):
        table.add(f"`{command}`", *(site.time(command, options.runs) for site in sites))
