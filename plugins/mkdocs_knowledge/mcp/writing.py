"""The tools of `--write`. Their docstrings are what an agent is told.

No answer depends on a note that the view does not have.
"""

import secrets
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mkdocs_knowledge.mcp.reading import Name
from mkdocs_knowledge.mcp.view import View
from mkdocs_knowledge.memory.entries import writer
from mkdocs_knowledge.memory.entries.submissions import EntryMetadata, Submission
from mkdocs_knowledge.memory.entries.tagging import tag_note
from mkdocs_knowledge.memory.lessons import adding
from mkdocs_knowledge.problems import log_problems
from mkdocs_knowledge.vault.notes import PrivateNote

_ANY_AGENT = "mcp-client"

Line = Annotated[str, Field(max_length=500)]
Lines = Annotated[tuple[Line, ...], Field(max_length=100)]


@dataclass(frozen=True)
class Remembered:
    id: str
    status: str
    remarks: list[str]


@dataclass(frozen=True)
class Recorded:
    id: str
    similar: tuple[adding.SimilarLesson, ...]


@dataclass(frozen=True)
class Tagged:
    path: str
    added: tuple[str, ...]
    proposed: tuple[str, ...]


class Writing:
    def __init__(self, view: View) -> None:
        view.home()  # Of several contexts, none would be the one to write to.
        self._view, self._trace = view, f"mcp-{secrets.token_hex(4)}"
        self.tools = (self.remember, self.add_lesson, self.tag)

    def remember(
        self,
        title: Annotated[str, Field(pattern=r"\S", max_length=500)],
        text: Annotated[str, Field(max_length=2_000_000, description="Markdown.")],
        agent: Annotated[Line, Field(description="Your name.")] = "",
        trace: Annotated[Line, Field(description="The run or task that this is from.")] = "",
        module: Annotated[Line, Field(description="The part of the project.")] = "",
        domain: Line = "",
        version: Line = "",
        tags: Lines = (),
        inputs: Annotated[Lines, Field(description="The entries that it was made from.")] = (),
    ) -> Remembered:
        """Keep a finding, a decision or a plan as a private entry. The same title in the same
        module makes a new version, and the old one is kept."""
        facts = EntryMetadata(
            title=title,
            agent=agent or _ANY_AGENT,
            trace=trace or self._trace,
            module=module or "general",
            domain=domain,
            version=version,
            tags=tags,
            inputs=inputs,
        )
        receipt, warnings = writer.remember(self._view.home(), Submission.of_text(text, facts))
        log_problems(warnings)
        if not self._view.private and receipt.status != "queued":
            return Remembered(receipt.id, "kept", [])  # "Updated" would tell of a private note.
        remarks = [*receipt.corrections, *(problem.message for problem in receipt.problems())]
        return Remembered(receipt.id, receipt.status, remarks)

    def add_lesson(
        self,
        category: Annotated[Line, Field(description="Such as backend, testing or workflow.")],
        problem: Annotated[str, Field(description="What went wrong.")],
        solution: Annotated[str, Field(description="How it was solved.")],
        pattern: Annotated[str, Field(description="The principle to follow.")] = "",
        context: Annotated[str, Field(description="When this applies.")] = "",
        example: str = "",
        title: Line = "",
        tags: Lines = (),
        related: Annotated[Lines, Field(description="Ids of lessons and patterns.")] = (),
    ) -> Recorded:
        """Record a solved problem as a private lesson. Says which earlier ones it may repeat."""
        new = adding.NewLesson(
            category, problem, solution, pattern, context, example, title, tags, related
        )
        added = adding.add_lesson(self._view.library(), self._view.home(), new)
        log_problems(added.warnings)
        return Recorded(added.lesson.id, added.similar)

    def tag(self, path: Name, tags: Lines, agent: Line = "") -> Tagged:
        """Add tags to a private note, or propose them to the owner of a shareable one. One that a
        person has taken out is not added again."""
        article, _ = self._view.note(path)
        home, is_published = self._view.home(), not isinstance(article.note, PrivateNote)
        tagging, warnings = tag_note(
            home, article.path, tags, agent or _ANY_AGENT, is_published=is_published
        )
        log_problems(warnings)
        return Tagged(tagging.path, tagging.added, tagging.proposed)
