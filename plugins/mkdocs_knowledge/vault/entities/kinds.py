"""The types of entity: where each is kept, and which of its keys name other entities."""

import re
from collections.abc import Mapping
from typing import NamedTuple

KB = "kb"
FORMAT = 1
ID = re.compile(r"^[a-z0-9]+(-[a-z0-9]+)*$")


class EntityKind(NamedTuple):
    folder: str
    references: Mapping[str, str]
    """The type that each key refers to."""


KINDS = {
    "person": EntityKind(
        "profiles",
        {
            "experiences": "experience",
            "projects": "project",
            "skills": "skill",
            "skill-levels": "skill",
            "certifications": "certification",
        },
    ),
    "experience": EntityKind(
        "experiences",
        {
            "person": "person",
            "organization": "organization",
            "skills-used": "skill",
            "projects": "project",
        },
    ),
    "skill": EntityKind("skills", {}),
    "organization": EntityKind("organizations", {"parent": "organization"}),
    "project": EntityKind(
        "projects", {"organization": "organization", "persons": "person", "skills-used": "skill"}
    ),
    "certification": EntityKind("certifications", {"person": "person", "skills": "skill"}),
    "tandem": EntityKind("tandems", {"partners": "person"}),
}
TYPE_BY_FOLDER = {kind.folder: name for name, kind in KINDS.items()}
ONGOING = frozenset({"present", "current", "now", "today", "ongoing", "heute", "aktuell"})
"""What people type as the end of something that has none yet."""
