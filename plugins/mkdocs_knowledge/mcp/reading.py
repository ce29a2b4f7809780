"""The tools that find and read notes. Their docstrings are what an agent is told."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mkdocs_knowledge.ingest.artifacts import ENTRY
from mkdocs_knowledge.mcp.view import View
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.search.service.briefing import MOST_POINTERS, Pointer, briefing
from mkdocs_knowledge.search.service.likeness import Related
from mkdocs_knowledge.search.service.modes import Mode
from mkdocs_knowledge.search.service.questions import Result
from mkdocs_knowledge.search.service.tables import card_of
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.workspace import Workspace

_PAGE = 40_000
"""Characters. A longer note is read in parts, so that it does not flood the agent."""
_MOST_MENTIONS = 3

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


@dataclass(frozen=True)
class Text:
    path: str
    url: str | None
    title: str
    private: bool
    text: str
    next_offset: int | None
    """None at the note's end."""


@dataclass(frozen=True)
class Referrer:
    path: str
    title: str
    relations: tuple[str, ...]
    mentions: tuple[str, ...]


class Reading:
    def __init__(self, view: View) -> None:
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
            mode=mode or finder.prompt_mode(),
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
        found = self.search(query, mode, where=where, since=since, until=until, limit=MOST_POINTERS)
        return briefing(found, budget)

    def read(self, path: Name, offset: Offset = 0) -> Text:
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
                tuple(m.before + m.label + m.after for m in link.mentions[:_MOST_MENTIONS]),
            )
            for link in workspace.wiki.backlinks(article)[:limit]
        ]

    def related(self, path: Name, mode: AnyMode = None, limit: Limit = 10) -> list[Related]:
        """The notes that are most like a note, by words, links and meaning."""
        finder = self._view.finder()
        return finder.related(path, mode=mode or finder.prompt_mode(), limit=limit)

    def entry(self, id: Annotated[str, Field(min_length=1)], offset: Offset = 0) -> Text:
        """A traced entry, by the id that `remember` or `knowledge memory add` gave it."""
        workspace = self._view.workspace()
        for article in workspace.wiki.articles.values():
            if article.note.properties.data.get(ENTRY) == id.strip():
                return self._text(article, workspace, offset)
        raise UsageError(f"There is no entry `{id}`.")

    def _text(self, article: Article, workspace: Workspace, offset: int) -> Text:
        text, card, end = self._view.text(article, workspace), card_of(article), offset + _PAGE
        following = end if end < len(text) else None
        return Text(article.path, card.url, card.title, card.private, text[offset:end], following)
