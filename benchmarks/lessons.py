"""Time lessons and patterns in a copy of a vault, and score the likeness on a labelled sample.

Run it with the project's environment. It fails if an operation in process misses its target.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, count
from pathlib import Path
from statistics import median

import yaml

from mkdocs_knowledge.memory import lessons as package
from mkdocs_knowledge.memory.lessons.adding import NewLesson, add_lesson
from mkdocs_knowledge.memory.lessons.library import Library, OwnerLibrary, open_library
from mkdocs_knowledge.memory.lessons.parser import Lesson, parse_lessons
from mkdocs_knowledge.memory.lessons.similarity import (
    SimilarityMeasure,
    keyword_similarity,
    near_duplicates,
    recurring,
    semantic_similarity,
)
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.search.embedding.models import is_ready, open_embedder

SAMPLE = yaml.safe_load((Path(__file__).parent / "samples/lessons_sample.yaml").read_bytes())
LESSONS, PATTERNS = 500, 50
CATEGORIES = ("backend", "frontend", "integration", "testing", "design", "workflow")
ALONE = "alone"


def as_lesson(label: str, problem: str, solution: str) -> Lesson:
    text = f"# {label}\n**Problem:** {problem}\n**Solution:** {solution}"
    return parse_lessons(VaultPath("lessons/sample.md"), text).entries[0]


def labelled(*parts: str) -> list[Lesson]:
    """Lessons of the same problem have the same title."""
    return [
        as_lesson(f"{part} {number}" if label == ALONE else label, *texts)
        for part in parts
        for label, group in SAMPLE[part].items()
        for number, texts in enumerate(group)
    ]


def invented() -> Iterator[NewLesson]:
    choose, sample = random.Random(1).sample, labelled("tuning", "check")
    for number in count():
        some = choose(sample, 3)
        problem, solution = " ".join(s.problem for s in some), " ".join(s.solution for s in some)
        example = f"rows = load({number})\nassert rows[0]"
        yield NewLesson(CATEGORIES[number % len(CATEGORIES)], problem, solution, example=example)


def fill(opened: OwnerLibrary, new: Iterator[NewLesson]) -> None:
    starters = sorted(Path(package.__file__).with_name("starter").rglob("*.md"))
    (folder := opened.project.docs / "patterns").mkdir(exist_ok=True)
    for number in range(PATTERNS):
        shutil.copy(starters[number % len(starters)], folder / f"pattern-{number}.md")
    for _ in range(LESSONS):
        add_lesson(opened.library, opened.home, next(new))


def timed(name: str, work: Callable[[], object], runs: int) -> float:
    walls, before = [], sum(os.times()[:4])
    for _ in range(runs):
        start = time.perf_counter()
        work()
        walls.append(1000 * (time.perf_counter() - start))
    cpu = 1000 * (sum(os.times()[:4]) - before) / runs
    print(f"{name:46}{median(walls):8.1f} ms{cpu:8.1f} ms of CPU")
    return median(walls)


def in_process(opened: OwnerLibrary, new: Iterator[NewLesson]) -> bool:
    library, home = opened.library, opened.home
    timed("list, in a new library", lambda: Library(opened.files).lessons(), 5)
    timed("get a pattern, in a new library", lambda: Library(opened.files).pattern("pattern-7"), 5)
    targets = {
        "list": (library.lessons, 50),
        "add": (lambda: add_lesson(library, home, next(new)), 50),
        "get a pattern": (lambda: library.pattern("pattern-7"), 20),
    }
    met = [timed(name, work, 31) < limit for name, (work, limit) in targets.items()]
    return all(met)


def commands(opened: OwnerLibrary) -> None:
    lines = ["lesson list", "lesson add --category=a --problem=b --solution=c"]
    lines += ["pattern show pattern-7", "pattern suggest --mode=keyword"]
    for line in lines + ["pattern suggest --mode=semantic"] * is_ready(opened.project):
        command = [sys.executable, "-m", "mkdocs_knowledge", *line.split()]
        run = partial(subprocess.run, command, cwd=opened.project.docs, capture_output=True)
        timed(f"knowledge {line[:34]}", partial(run, check=True), 3)


def score_suggestions(
    lessons: list[Lesson], measure: Callable[[Sequence[Lesson]], SimilarityMeasure]
) -> str:
    """Among all of them, and for each problem among only two other lessons."""

    def found(some: list[Lesson]) -> list[set[str]]:
        return [{each.title for each in group.lessons} for group in recurring(some, measure(some))]

    titles = [lesson.title for lesson in lessons]
    problems = sorted({title for title in titles if titles.count(title) > 1})
    choose, few = random.Random(1).sample, 0
    for problem in problems:
        others = choose([lesson for lesson in lessons if lesson.title != problem], 2)
        few += {problem} in found([*(each for each in lessons if each.title == problem), *others])
    groups = found(lessons)
    mixed = sum(len(group) > 1 for group in groups)
    return (
        f"of {len(problems)} problems, {len(groups) - mixed} found among {len(lessons)} lessons "
        f"(and {mixed} mixed groups), {few} among 5"
    )


def score_duplicates(lessons: list[Lesson]) -> str:
    titles = {lesson.title for lesson in lessons}
    again = [as_lesson(t, *texts) for t, texts in SAMPLE["restated"].items() if t in titles]
    found = sum(any(e.title == a.title for e, _ in near_duplicates(a, lessons)) for a in again)
    pairs = [(a, b) for a, b in combinations(lessons, 2) if a.title != b.title]
    wrong = sum(bool(near_duplicates(a, [b])) for a, b in pairs)
    return f"{found} of {len(again)} restated lessons, {wrong} of {len(pairs)} unlike pairs"


def score(opened: OwnerLibrary) -> None:
    measures = {"keyword": keyword_similarity}
    if is_ready(opened.project):
        measures["semantic"] = partial(semantic_similarity, embedder=open_embedder(opened.project))
    for parts in (["tuning"], ["check"], ["tuning", "check"]):
        print(f"\n{' and '.join(parts)}\n  duplicates: {score_duplicates(labelled(*parts))}")
        for name, measure in measures.items():
            print(f"  {name}: {score_suggestions(labelled(*parts), measure)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path)
    vault = parser.parse_args().vault
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KNOWLEDGE_CACHE_DIR"] = f"{scratch}/cache"
        opened, new = (
            open_library(Project.find(shutil.copytree(vault, Path(scratch, "vault")))),
            invented(),
        )
        fill(opened, new)
        passed = in_process(opened, new)
        commands(opened)
        score(opened)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
