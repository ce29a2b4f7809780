"""Answers a query that an owner or an agent asks, outside any page."""

from dataclasses import dataclass
from typing import Any

from mkdocs_knowledge.markup.engines import ObsidianEngine
from mkdocs_knowledge.markup.fields import code_blocks
from mkdocs_knowledge.markup.parser import parse
from mkdocs_knowledge.paths import VaultPath, suffix
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.query.blocks import Block
from mkdocs_knowledge.query.runner import run_block, view_anchor
from mkdocs_knowledge.query.text import as_data
from mkdocs_knowledge.query.values import QueryError
from mkdocs_knowledge.vault.history import NoteDates
from mkdocs_knowledge.vault.notes import Note, Properties
from mkdocs_knowledge.wiki.articles import Article, make_article
from mkdocs_knowledge.wiki.urls import Url
from mkdocs_knowledge.wiki.wiki import Wiki


@dataclass(frozen=True)
class QueryResult:
    """A query's rows, as JSON values. A link is its target's path, and a date is in ISO form."""

    columns: list[str]
    rows: list[list[Any]]


def ask(text: str, wiki: Wiki, this: Article | None = None) -> QueryResult:
    """Run a Dataview query, an `= expression`, or a view such as `Books.base#Unread`."""
    name, _, fragment = text.strip().partition("#")
    block, view = Block("inline" if name.startswith("=") else "dataview", text.strip()), None
    if suffix(name) == "base":
        base = wiki.article_named(name)
        if not base or (view := wiki.anchor(base, fragment)) is None:
            raise UsageError(f"There is no base or view `{text.strip()}`.")
        block, this = Block("basefile", code_blocks(base.note.body)[0].source), this or base
    (result,) = run_block(block, wiki, this or _no_note(), view or view_anchor(0))
    if isinstance(result, QueryError):
        raise UsageError(f"Line {result.line} of the query: {result.cause}. {result.remedy}.")
    return QueryResult(*as_data(result))


def _no_note() -> Article:
    note = Note(VaultPath(""), "", 1, Properties(), (), "")
    return make_article(note, parse("", ObsidianEngine()), Url(""), NoteDates(None, None))
