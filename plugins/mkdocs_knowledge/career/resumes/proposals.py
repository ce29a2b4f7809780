"""A draft with what saving it would do, for a person to confirm."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mkdocs_knowledge.career.merging import Conflict
from mkdocs_knowledge.career.resumes.drafts import Values

LINKS = {"skills-used": "skill", "skills": "skill", "projects": "project"}
"""The keys that list other entities, and their type."""


class Step(NamedTuple):
    type: str
    id: str
    values: Values


@dataclass
class Reading:
    values: Values
    """As the CV gives them."""
    steps: list[Step] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    id: str = ""
    status: str = "new"
    """`new`, `known`, `adds` or `conflict`."""


@dataclass
class Proposal:
    key: str
    type: str
    readings: list[Reading]
    saved: bool = False

    @property
    def status(self) -> str:
        return "ambiguous" if len(self.readings) > 1 else self.readings[0].status

    def as_json(self) -> Values:
        readings = [
            {
                "id": each.id,
                "values": each.values,
                "conflicts": [
                    {"entity": c.entity, "field": c.field, "saved": c.existing, "cv": c.proposed}
                    for c in each.conflicts
                ],
            }
            for each in self.readings
        ]
        described = {"key": self.key, "type": self.type, "status": self.status}
        return described | {"saved": self.saved, "readings": readings}
