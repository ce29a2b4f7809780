"""Time `career cv`, `intro`, `import` and `export`, each as a new process with an empty cache."""

import argparse
import shutil
import tempfile
from pathlib import Path

from benchmarks import career, measure
from benchmarks.report import Report

TESTS = Path(__file__).parents[1] / "tests/career"
TANDEM = """\
id: pair
type: tandem
partners: [person-0, person-1]
shared-vision: One job, done well.
complementary-skills: One plans, and one builds.
collaboration-model: Three days each.
"""
COMMANDS = (
    "cv person-0 --posting posting.txt",
    "cv person-0 --posting posting.txt --format md",
    "cv pair --posting posting.txt",
    "intro person-0 --topic Kubernetes",
    "export person-0",
    "import cv.pdf --person person-0 --json",
    "import cv.docx --person person-0 --json",
    "import cv.txt --accept all",
)


def prepare(vault: Path, size: int) -> None:
    career.make_graph(vault, size)
    (vault / "kb/tandems").mkdir()
    (vault / "kb/tandems/pair.yaml").write_text(TANDEM)
    shutil.copy(TESTS / "documents/postings/platform-lead.txt", vault / "posting.txt")
    shutil.copy(TESTS / "resumes/cvs/classic.txt", vault / "cv.txt")
    career.run_cold(vault, "cv person-0 -o made")
    for suffix in ("pdf", "docx"):
        shutil.copy(vault / f"made/person-0/person-0-cv.{suffix}", vault / f"cv.{suffix}")


def run_in_copy(original: Path, command: str) -> measure.Usage:
    """Run a command in a fresh copy, so that each run has all of its writing to do."""
    with tempfile.TemporaryDirectory() as folder:
        return career.run_cold(shutil.copytree(original, Path(folder, "vault")), command)


add_arguments = career.add_arguments


def run(options: argparse.Namespace, scratch: Path, report: Report) -> None:
    for size in options.sizes:
        prepare(vault := scratch / str(size), size)
        table = career.table_for(vault, report)
        for command in COMMANDS:
            runs = [run_in_copy(vault, command) for _ in range(options.runs)]
            table.add(command, *measure.medians(runs))
