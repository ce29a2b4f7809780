"""Time `career cv`, `intro`, `import` and `export`, each as a new process. Run it in `.venv`."""

import argparse
import runpy
import shutil
import statistics
import tempfile
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent
TESTS = SCRIPTS.parent / "tests" / "career"
CAREER = runpy.run_path(str(SCRIPTS / "benchmark-career"))
REPEATS = 5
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
    CAREER["make_graph"](vault, size)
    (vault / "kb/tandems").mkdir()
    (vault / "kb/tandems/pair.yaml").write_text(TANDEM)
    shutil.copy(TESTS / "documents/postings/platform-lead.txt", vault / "posting.txt")
    shutil.copy(TESTS / "resumes/cvs/classic.txt", vault / "cv.txt")
    CAREER["timed"](vault, "cv person-0 -o made", b"")
    for suffix in ("pdf", "docx"):
        shutil.copy(vault / f"made/person-0/person-0-cv.{suffix}", vault / f"cv.{suffix}")


def timed(original: Path, command: str) -> tuple[float, float]:
    """In a fresh copy, so that each run has all of its writing to do."""
    with tempfile.TemporaryDirectory() as folder:
        return CAREER["timed"](shutil.copytree(original, Path(folder, "vault")), command, b"")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[50, 2000], metavar="ENTITIES")
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            prepare(vault := Path(folder), size)
            print(f"{len(list(vault.rglob('*.yaml'))):,} entities, median of {REPEATS}:")
            for command in COMMANDS:
                runs = [timed(vault, command) for _ in range(REPEATS)]
                wall, cpu = map(statistics.median, zip(*runs, strict=True))
                print(f"  {command:48} {wall:.2f} s wall, {cpu:.2f} s CPU")


if __name__ == "__main__":
    main()
