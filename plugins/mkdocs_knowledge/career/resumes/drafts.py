"""The entities that a CV describes, before they are matched with the graph."""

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
    """An entity that was read from a CV.

    Values have the keys of an entity's file, but name other entities in words and not by id. An
    `organization` is given by its own values.
    """

    type: DraftType
    readings: list[Values]
    """Several if the text can be understood in several ways."""


@dataclass
class Resume:
    """A parsed CV."""

    drafts: list[EntityDraft] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """The texts that were not understood."""

    @property
    def person(self) -> Values:
        return next(draft.readings[0] for draft in self.drafts if draft.type == "person")

    def add(self, kind: DraftType, *readings: Values) -> None:
        self.drafts.append(EntityDraft(kind, list(map(filled, readings))))


def filled(values: Values) -> Values:
    """Return the values that are not empty."""
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}


def name_values(text: str) -> Values:
    """Return a name's values. It is split only if it is plain where the last name begins."""
    text = " ".join(text.split())
    display = text.title() if text.isupper() else text
    parts = _TWO_NAMES.fullmatch(without_honorifics(display))
    first, last = parts.groups() if parts else ("", "")
    return filled({"first": first, "last": last, "display": display})


def without_honorifics(name: str) -> str:
    return re.sub(r"^(?:(?:Dr|Prof|Dipl)\b\S* )+", "", name)
