"""Gathers all that `knowledge check` has to say about a vault."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from mkdocs_knowledge.commands.faults import LinkFaults
from mkdocs_knowledge.commands.mentions import unlinked_mentions
from mkdocs_knowledge.commands.upkeep import orphans, stale_notes
from mkdocs_knowledge.commands.views import Views, open_views
from mkdocs_knowledge.markup.document import Role
from mkdocs_knowledge.problems import Problem, ProblemKind
from mkdocs_knowledge.wiki.slots import Linker
from mkdocs_knowledge.workspace import Workspace

USUAL_KINDS = frozenset(ProblemKind) - {ProblemKind.STALE, ProblemKind.ORPHAN, ProblemKind.MENTION}


@dataclass(frozen=True)
class Checked:
    views: Views
    problems: list[Problem]
    """In the order of their files and lines."""


def check_vault(
    workspace: Workspace, kinds: Set[ProblemKind], *, discreet: bool, older_than: int | None = None
) -> Checked:
    """If `discreet`, the result may be made public: private notes are neither read nor named."""
    views = open_views(workspace, private=not discreet)
    found = {
        problem if problem.column else replace(problem, column=1)
        for problem in _problems(workspace, views, kinds, older_than)
        if problem.kind in kinds
    }
    problems = [problem.anonymous() for problem in found] if discreet else list(found)
    return Checked(views, sorted(problems, key=lambda p: (p.path, p.line, p.column, p.message)))


def _problems(
    workspace: Workspace, views: Views, kinds: Set[ProblemKind], older_than: int | None
) -> Iterator[Problem]:
    yield from (*workspace.publication.problems, *views.private_problems)
    faults = LinkFaults(workspace, views)
    for article in views.owner.articles.values():
        yield from faults.of(article)
    yield from _embeds_past_a_limit(views)
    if ProblemKind.STALE in kinds:
        yield from stale_notes(views, datetime.now(UTC), older_than)
    if ProblemKind.ORPHAN in kinds:
        yield from orphans(views)
    if ProblemKind.MENTION in kinds:
        yield from unlinked_mentions(views)


def _embeds_past_a_limit(views: Views) -> Iterator[Problem]:
    """Only filling them in tells how far a note's embeds reach."""
    linkers = {wiki: Linker(wiki) for wiki in (views.public, views.owner)}
    for article in views.owner.articles.values():
        if any(reference.role is Role.EMBED for reference in article.document.references):
            _, problem = linkers[views.home_of(article)].render(article)
            if problem:
                yield problem
