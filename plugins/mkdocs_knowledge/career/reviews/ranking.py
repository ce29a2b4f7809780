"""Which entities need attention most: those that are thin, and those that are old."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from mkdocs_knowledge.career.gaps import ATTRIBUTES, STALE_DAYS, age, gaps
from mkdocs_knowledge.career.graph import Graph
from mkdocs_knowledge.career.records import Record
from mkdocs_knowledge.paths import VaultPath


@dataclass(frozen=True)
class Standing:
    id: str
    type: str
    path: VaultPath
    completeness: float
    """The share of its attributes and relations that are filled in."""
    missing: list[str]
    age: int | None
    """In days, if it says when it was last changed."""
    stale: bool
    priority: float


def standing(record: Record, graph: Graph, today: date) -> Standing:
    missing, days = gaps(record, graph), age(record.entity, today)
    total = len(ATTRIBUTES[record.type])
    share = (total - len(missing)) / total
    is_stale = days is None or days > STALE_DAYS
    return Standing(
        record.id, record.type, record.path, share, missing, days, is_stale, priority(share, days)
    )


def priority(completeness: float, days: int | None) -> float:
    """From 0 to 1. A year's age weighs as much as being half empty, and so does an unknown age."""
    days = STALE_DAYS if days is None else days
    return (1 - completeness + days / (days + STALE_DAYS)) / 2


def ranked(standings: Iterable[Standing]) -> list[Standing]:
    wanting = (each for each in standings if each.missing or each.stale)
    return sorted(wanting, key=lambda each: (-each.priority, each.id))
