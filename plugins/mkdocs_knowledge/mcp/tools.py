"""The MCP tools. Their docstrings are the descriptions that an agent reads."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mkdocs_knowledge.ingest.artifacts import ENTRY
from mkdocs_knowledge.mcp.view import AgentView
from mkdocs_knowledge.memory.entries import writer
from mkdocs_knowledge.memory.entries.submissions import EntryMetadata, Submission
from mkdocs_knowledge.memory.entries.tagging import tag_note
from mkdocs_knowledge.memory.lessons import adding
from mkdocs_knowledge.memory.lessons.parser import FilledTemplate, Lesson, Pattern, apply
from mkdocs_knowledge.memory.lessons.search import closest
from mkdocs_knowledge.problems import UsageError, log_problems
from mkdocs_knowledge.search.service.modes import Mode
from mkdocs_knowledge.search.service.related import Related
from mkdocs_knowledge.search.service.results import MAX_POINTERS, Pointer, Result, context_pack
from mkdocs_knowledge.search.service.tables import note_card
from mkdocs_knowledge.vault.notes import PrivateNote
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.workspace import Workspace

_PAGE_LENGTH = 40_000
"""Characters. A longer note is read in parts, so that it does not flood the agent."""
_MAX_MENTIONS = 3

Query = Annotated[str, Field(max_length=10_000)]
Name = Annotated[str, Field(max_length=2_000, description="A note's path, name, alias or title.")]
Limit = Annotated[int, Field(ge=1, le=200)]
Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the part before.")]
AnyMode = Annotated[
    Mode | None,
    Field(description="Words, meaning or both. Default: both if that answers at once, else words."),
]
Where = Annotated[
    tuple[str, ...],
    Field(description="Conditions on properties, such as `agent=reviewer` or `status!=done`."),
]
Day = Annotated[str | None, Field(description="Such as 2026-03-01, 2026-03, or 7d for a week ago.")]

_ANY_AGENT = "mcp-client"

Line = Annotated[str, Field(max_length=500)]
Lines = Annotated[tuple[Line, ...], Field(max_length=100)]


@dataclass(frozen=True)
class NoteText:
    """A note's Markdown, or one part of it."""

    path: str
    url: str | None
    title: str
    private: bool
    text: str
    next_offset: int | None
    """None at the note's end."""


@dataclass(frozen=True)
class Referrer:
    """A note that links to another."""

    path: str
    title: str
    relations: tuple[str, ...]
    mentions: tuple[str, ...]


class NoteTools:
    """The tools that find and read notes."""

    def __init__(self, view: AgentView) -> None:
        self._view = view
        self.tools = (
            self.search,
            self.context,
            self.read,
            self.backlinks,
            self.related,
            self.entry,
        )

    def search(
        self,
        query: Query,
        mode: AnyMode = None,
        tags: tuple[str, ...] = (),
        categories: tuple[str, ...] = (),
        where: Where = (),
        since: Day = None,
        until: Day = None,
        limit: Limit = 10,
    ) -> list[Result]:
        """Find notes, best first. The query takes words or a question, and also "a phrase",
        -excluded, tag:name and path:folder/. An empty query lists what the filters match."""
        finder = self._view.finder()
        return finder.search(
            query,
            mode=mode or finder.quick_mode(),
            tags=tags,
            categories=categories,
            where=where,
            since=since,
            until=until,
            limit=limit,
        )

    def context(
        self,
        query: Query,
        budget: Annotated[int | None, Field(ge=1, description="The most tokens to spend.")] = None,
        mode: AnyMode = None,
        where: Where = (),
        since: Day = None,
        until: Day = None,
    ) -> list[Pointer]:
        """The notes to read before a task: at most ten, with their summaries, best first."""
        found = self.search(query, mode, where=where, since=since, until=until, limit=MAX_POINTERS)
        return context_pack(found, budget)

    def read(self, path: Name, offset: Offset = 0) -> NoteText:
        """A note's Markdown, with its properties."""
        return self._text(*self._view.note(path), offset)

    def backlinks(self, path: Name, limit: Limit = 50) -> list[Referrer]:
        """The notes that link to a note, with the sentences in which they do."""
        article, workspace = self._view.note(path)
        return [
            Referrer(
                link.source.path,
                link.source.title,
                link.relations,
                tuple(m.before + m.label + m.after for m in link.mentions[:_MAX_MENTIONS]),
            )
            for link in workspace.wiki.backlinks(article)[:limit]
        ]

    def related(self, path: Name, mode: AnyMode = None, limit: Limit = 10) -> list[Related]:
        """The notes that are most like a note, by words, links and meaning."""
        finder = self._view.finder()
        return finder.related(path, mode=mode or finder.quick_mode(), limit=limit)

    def entry(self, id: Annotated[str, Field(min_length=1)], offset: Offset = 0) -> NoteText:
        """A traced entry, by the id that `remember` or `knowledge memory add` gave it."""
        workspace = self._view.workspace()
        for article in workspace.wiki.articles.values():
            if article.note.properties.data.get(ENTRY) == id.strip():
                return self._text(article, workspace, offset)
        raise UsageError(f"There is no entry `{id}`.")

    def _text(self, article: Article, workspace: Workspace, offset: int) -> NoteText:
        text, card, end = (
            self._view.text(article, workspace),
            note_card(article),
            offset + _PAGE_LENGTH,
        )
        following = end if end < len(text) else None
        return NoteText(
            article.path, card.url, card.title, card.private, text[offset:end], following
        )


@dataclass(frozen=True)
class PatternSummary:
    """A pattern without its template."""

    id: str
    title: str
    category: str
    problem: str
    context: str


@dataclass(frozen=True)
class PatternResult:
    """A pattern, and its filled template if values were given."""

    pattern: Pattern
    applied: FilledTemplate | None


class LessonTools:
    """The tools that read lessons and patterns."""

    def __init__(self, view: AgentView) -> None:
        self._view = view
        self.tools = (self.lessons, self.lesson, self.patterns, self.pattern)

    def lessons(
        self, query: Query = "", category: str = "", mode: AnyMode = None, limit: Limit = 10
    ) -> list[Lesson]:
        """Have we solved this before? Describe the problem, and get the closest lessons learned.
        Without a query, get the newest."""
        library = self._view.library()
        if not query.strip():
            return library.lessons(category, limit)
        finder = self._view.finder()
        return closest(library, finder, query, category=category, mode=mode, limit=limit)

    def lesson(self, id: str) -> Lesson:
        """One lesson, by its id or title."""
        if not (lesson := self._view.library().lesson(id)):
            raise UsageError(f"There is no lesson `{id}`.")
        return lesson

    def patterns(self, category: str = "") -> list[PatternSummary]:
        """The reusable templates, and what each is for."""
        found = self._view.library().patterns(category)
        return [PatternSummary(p.id, p.title, p.category, p.problem, p.context) for p in found]

    def pattern(
        self,
        id: str,
        values: Annotated[
            dict[str, str] | None, Field(description="For the template's variables.")
        ] = None,
    ) -> PatternResult:
        """One pattern, by its id, name or title. With `values`, also its template filled in,
        and the variables that are still missing."""
        if not (pattern := self._view.library().pattern(id)):
            raise UsageError(f"There is no pattern `{id}`.")
        return PatternResult(pattern, None if values is None else apply(pattern, values))


@dataclass(frozen=True)
class RememberResult:
    """The entry that was stored."""

    id: str
    status: str
    remarks: list[str]


@dataclass(frozen=True)
class AddLessonResult:
    """The lesson that was recorded, and earlier ones that it may repeat."""

    id: str
    similar: tuple[adding.SimilarLesson, ...]


@dataclass(frozen=True)
class TagResult:
    """The tags that were added to a note, or proposed for it."""

    path: str
    added: tuple[str, ...]
    proposed: tuple[str, ...]


class WriteTools:
    """The tools of `--write`. No answer depends on a note that the view does not have."""

    def __init__(self, view: AgentView) -> None:
        view.context()  # Of several contexts, none would be the one to write to.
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
    ) -> RememberResult:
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
        receipt, warnings = writer.remember(self._view.context(), Submission.of_text(text, facts))
        log_problems(warnings)
        if not self._view.private and receipt.status != "queued":
            return RememberResult(receipt.id, "kept", [])  # "Updated" would tell of a private note.
        remarks = [*receipt.corrections, *(problem.message for problem in receipt.problems())]
        return RememberResult(receipt.id, receipt.status, remarks)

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
    ) -> AddLessonResult:
        """Record a solved problem as a private lesson. Says which earlier ones it may repeat."""
        new = adding.NewLesson(
            category, problem, solution, pattern, context, example, title, tags, related
        )
        added = adding.add_lesson(self._view.library(), self._view.context(), new)
        log_problems(added.warnings)
        return AddLessonResult(added.lesson.id, added.similar)

    def tag(self, path: Name, tags: Lines, agent: Line = "") -> TagResult:
        """Add tags to a private note, or propose them to the owner of a shareable one. One that a
        person has taken out is not added again."""
        article, _ = self._view.note(path)
        context, is_published = self._view.context(), not isinstance(article.note, PrivateNote)
        tagging, warnings = tag_note(
            context, article.path, tags, agent or _ANY_AGENT, is_published=is_published
        )
        log_problems(warnings)
        return TagResult(tagging.path, tagging.added, tagging.proposed)
