"""Time the commands that keep the career graph, each as a new process. Run it in `.venv`."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

from mkdocs_knowledge.career.changes import validated
from mkdocs_knowledge.career.records import entity_path
from mkdocs_knowledge.career.store import entity_text

REPEATS = 5
SHARES = {
    "person": 0.02,
    "organization": 0.1,
    "skill": 0.3,
    "experience": 0.25,
    "project": 0.25,
    "certification": 0.08,
}
WORDS = (
    "the a of for and with built led moved planned reduced platform team service forecast depot "
    "customers reports release costs quality pipeline audit dispatch network Python Kubernetes"
).split()


def make_graph(vault: Path, size: int) -> None:
    """Invented entities, with as much text and as many references as real ones have."""
    chance = random.Random(1)
    ids = {t: [f"{t}-{n}" for n in range(max(6, round(size * s)))] for t, s in SHARES.items()}
    for type_name, own in ids.items():
        for entity_id in own:
            header = {"id": entity_id, "type": type_name, "created": "2020-01-15"}
            header["modified"] = f"{chance.randint(2021, 2026)}-03-01"
            file = vault / entity_path(type_name, entity_id)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(entity_text(validated(header | fields(type_name, ids, chance))))


def fields(type_name: str, ids: dict[str, list[str]], chance: random.Random) -> dict[str, object]:
    def text(length: int) -> str:
        return " ".join(chance.choices(WORDS, k=length)).capitalize()

    year, person = chance.randint(2000, 2022), chance.choice(ids["person"])
    name, skills = {"name": f"{text(1)} {chance.randrange(10**6)}"}, chance.sample(ids["skill"], 5)
    work = {"organization": chance.choice(ids["organization"]), "skills-used": skills}
    work |= {"start": f"{year}-04", "end": f"{year + 3}-03", "description": text(30)}
    achievements = [text(12) for _ in range(3)]
    return {
        "person": name | {"summary": text(50), "skills": skills, "languages": ["German"]},
        "organization": name | {"industry": text(1)},
        "skill": name | {"category": "tool", "level": "advanced", "context": text(12)},
        "experience": work | {"title": text(3), "person": person, "achievements": achievements},
        "project": name | work | {"persons": [person]},
        "certification": name | {"issuer": text(2), "date": f"{year}-06", "person": person},
    }[type_name]


def timed(vault: Path, command: str, given: bytes) -> tuple[float, float]:
    """The wall and the CPU seconds. The cache is empty each time."""
    arguments = [sys.executable, "-m", "mkdocs_knowledge", "career", *command.split()]
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"KNOWLEDGE_CACHE_DIR": cache}
        start, before = time.perf_counter(), os.times()
        subprocess.run(
            arguments, cwd=vault, input=given, env=environment, capture_output=True, check=True
        )
        return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def report(vault: Path) -> None:
    numbers = count()
    for command in (
        "validate",
        "index",
        "index --check",
        "schemas",
        "review",
        "review person-0 --json",
        "interview person-0 --json",
        "interview person-0 --answers -",
    ):
        runs = []
        for _ in range(REPEATS):
            answer = f"Role {next(numbers)} | Employer {next(numbers)} | 2020 | present"
            given = json.dumps([{"id": "person-0:experiences", "answer": answer}])
            runs.append(timed(vault, command, given.encode()))
        wall, cpu = map(statistics.median, zip(*runs, strict=True))
        print(f"  {command:32} {wall:.2f} s wall, {cpu:.2f} s CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[50, 2000], metavar="ENTITIES")
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            make_graph(Path(folder), size)
            print(f"{len(list(Path(folder).rglob('*.yaml'))):,} entities, median of {REPEATS}:")
            report(Path(folder))


if __name__ == "__main__":
    main()
