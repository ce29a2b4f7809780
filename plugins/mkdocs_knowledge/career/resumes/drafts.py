"""What a CV says, before it is held against the graph."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

Values = dict[str, Any]
DraftType = Literal[
    "person", "skill", "experience", "project", "certification", "education", "language",
    "publication",
]  # fmt: skip

_TWO_NAMES = re.compile(r"(\S+) (?:\w\. )*((?:[a-z]{2,3} )*\S+)")


@dataclass(frozen=True)
class EntityDraft:
    """Values have the keys of an entity's file, but name other entities in words and not by id.

    An `organization` is given by its own values.
    """

    type: DraftType
    readings: list[Values]
    """Several if the text can be understood in several ways."""


@dataclass
class Resume:
    drafts: list[EntityDraft] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """What became no draft."""

    @property
    def person(self) -> Values:
        return next(draft.readings[0] for draft in self.drafts if draft.type == "person")

    def add(self, kind: DraftType, *readings: Values) -> None:
        self.drafts.append(EntityDraft(kind, list(map(filled, readings))))


def filled(values: Values) -> Values:
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}


def name_values(text: str) -> Values:
    """With more than an initial or a `von` in the middle, it is not plain where the last begins."""
    text = " ".join(text.split())
    display = text.title() if text.isupper() else text
    parts = _TWO_NAMES.fullmatch(without_honorifics(display))
    first, last = parts.groups() if parts else ("", "")
    return filled({"first": first, "last": last, "display": display})


def without_honorifics(name: str) -> str:
    return re.sub(r"^(?:(?:Dr|Prof|Dipl)\b\S* )+", "", name)
