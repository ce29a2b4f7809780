"""What a provider is asked, and what it may answer. No answer holds a path or a privacy marker."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Protocol

from msgspec import Meta, Struct

Confidence = Annotated[float, Meta(ge=0, le=1)]


@dataclass(frozen=True, slots=True)
class Material:
    title: str
    markdown: str
    day: date
    """From which "tomorrow" and "by Friday" are counted."""


class Guess(Struct, frozen=True):
    name: str
    confidence: Confidence


class ActionGuess(Struct, frozen=True):
    description: str
    confidence: Confidence
    assignee: str | None = None
    deadline: str | None = None


class Analysis(Struct, frozen=True):
    category: Guess
    title: str = ""
    summary: str = ""
    tags: list[Guess] = []
    people: list[Guess] = []
    projects: list[Guess] = []
    action_items: list[ActionGuess] = []


class Provider(Protocol):
    def __call__(self, material: Material) -> Analysis:
        """Raises `SourceError` if there is no valid answer."""
