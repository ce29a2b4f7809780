"""Time the commands that keep the career graph, each as a new process with an empty cache."""

import argparse
import json
import os
import random
import shutil
from pathlib import Path

from benchmarks import measure
from benchmarks.report import Report, Table
from mkdocs_knowledge.career.changes import validated
from mkdocs_knowledge.career.records import entity_path
from mkdocs_knowledge.career.store import entity_text

SHARES = {
    "person": 0.02,
    "organization": 0.1,
    "skill": 0.3,
    "experience": 0.25,
    "project": 0.25,
    "certification": 0.08,
}
COMMANDS = (
    "validate",
    "index",
    "index --check",
    "schemas",
    "review",
    "review person-0 --json",
    "interview person-0 --json",
    "interview person-0 --answers -",
)
WORDS = (
    "the a of for and with built led moved planned reduced platform team service forecast depot "
    "customers reports release costs quality pipeline audit dispatch network Python Kubernetes"
).split()


def make_graph(vault: Path, size: int) -> None:
    """Write invented entities, with as much text and as many references as real ones have."""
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


def run_cold(vault: Path, command: str, stdin: str = "") -> measure.Usage:
    shutil.rmtree(os.environ["KNOWLEDGE_CACHE_DIR"], ignore_errors=True)
    return measure.knowledge("career", *command.split(), cwd=vault, stdin=stdin)


def new_answer(number: int) -> str:
    answer = f"Role {number} | Employer {number} | 2020 | present"
    return json.dumps([{"id": "person-0:experiences", "answer": answer}])


def table_for(vault: Path, report: Report) -> Table:
    return report.table(f"{len(list(vault.rglob('*.yaml'))):,} entities", "Seconds", "CPU")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sizes", nargs="*", type=int, default=[50, 2000], metavar="ENTITIES")
    parser.add_argument("--runs", type=int, default=5)


def run(options: argparse.Namespace, scratch: Path, report: Report) -> None:
    for size in options.sizes:
        make_graph(vault := scratch / str(size), size)
        table = table_for(vault, report)
        for command in COMMANDS:
            runs = [run_cold(vault, command, new_answer(number)) for number in range(options.runs)]
            table.add(command, *measure.medians(runs))
