"""The types of entity: where each is kept, and which of its keys name other entities."""

import re
from collections.abc import Mapping
from typing import NamedTuple

KB = "kb"
FORMAT = 1
ID = re.compile(r"^[a-z0-9]+(-[a-z0-9]+)*$")


HEADER = frozenset("id type format created modified shareable aliases tags".split())
YAML_SUFFIXES = (".yaml", ".yml")


class EntityKind(NamedTuple):
    """The folder and the keys of one type of entity."""

    folder: str
    plain: str
    """Its keys that name no other entity, with spaces between them."""
    references: Mapping[str, str]
    """The type that each of the others refers to."""

    @property
    def keys(self) -> frozenset[str]:
        return HEADER.union(self.plain.split(), self.references)


KINDS = {
    "person": EntityKind(
        "profiles",
        "name pronouns headline contact share-contact summary languages education publications",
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
        "title location start end description achievements",
        {
            "person": "person",
            "organization": "organization",
            "skills-used": "skill",
            "projects": "project",
        },
    ),
    "skill": EntityKind("skills", "name category level years context", {}),
    "organization": EntityKind(
        "organizations", "name industry website", {"parent": "organization"}
    ),
    "project": EntityKind(
        "projects",
        "name description start end",
        {"organization": "organization", "persons": "person", "skills-used": "skill"},
    ),
    "certification": EntityKind(
        "certifications", "name issuer date expires", {"person": "person", "skills": "skill"}
    ),
    "tandem": EntityKind(
        "tandems",
        "name shared-vision complementary-skills collaboration-model combined-narrative "
        "joint-competencies",
        {"partners": "person"},
    ),
}
TYPE_BY_FOLDER = {kind.folder: name for name, kind in KINDS.items()}
# What is dropped into an inbox is an attachment, and `.meta.yml` belongs to its folder.
_ENTITY = re.compile(
    rf"(?P<root>(?:(?!inbox/)[^/]*+/)*?{KB})/(?P<folder>{'|'.join(TYPE_BY_FOLDER)})/"
    r"(?:[^/]*+/)*+[^.][^/]*\.ya?ml",
    re.IGNORECASE | re.ASCII,
)

PRESENT = "present"
ONGOING = frozenset({PRESENT, "current", "now", "today", "ongoing", "heute", "aktuell"})
"""What people type as the end of something that has none yet."""


def entity_type(path: str) -> str | None:
    """Return the type of entity that a file is by its path, or None."""
    found = path.lower().endswith(YAML_SUFFIXES) and _ENTITY.fullmatch(path)
    return TYPE_BY_FOLDER[found["folder"].lower()] if found else None


def entity_root(path: str) -> str:
    """Return the path of the `kb/` that holds an entity."""
    return found["root"] if (found := _ENTITY.fullmatch(path)) else KB


def key_name(typed: str) -> str:
    """Normalize a key: `Skills used` and `skills_used` become `skills-used`."""
    return typed.lower().replace("_", "-").replace(" ", "-")
