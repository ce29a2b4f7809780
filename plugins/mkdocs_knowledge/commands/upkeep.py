"""Notes that are not wrong, but may need care: those that are stale, and those nobody links to."""

from collections.abc import Iterator
from datetime import datetime

from mkdocs_knowledge.commands.faults import resolved_links
from mkdocs_knowledge.commands.views import Views
from mkdocs_knowledge.paths import ROOT
from mkdocs_knowledge.problems import Problem, ProblemKind
from mkdocs_knowledge.wiki.resolver import Target
from mkdocs_knowledge.wiki.wiki import Wiki


def stale_notes(views: Views, now: datetime, days: int | None = None) -> Iterator[Problem]:
    """Those past their `stale_after`, and those that have not changed for more than `days`."""
    for article in views.owner.articles.values():
        properties = article.note.properties
        if properties.stale_after and properties.stale_after.moment <= now:
            cause = f"the note has been stale since {properties.stale_after}"
            line = properties.lines.get("stale_after", 1)
            yield Problem(
                article.path, line, cause, "Review it, and set a new date", ProblemKind.STALE
            )
        elif properties.stale_after or days is None or not article.date:
            continue
        elif (now - article.date.moment).days > days:
            cause = f"the note has not changed since {article.date}"
            yield Problem(article.path, 1, cause, "Review it, and set `updated`", ProblemKind.STALE)


def orphans(views: Views) -> Iterator[Problem]:
    """A published note needs a link from another published one. An index needs none."""
    linked = {wiki: _linked(wiki) for wiki in {views.public, views.owner}}
    for article in views.owner.articles.values():
        wiki = views.home_of(article)
        if article not in linked[wiki] and not article.is_index:
            who = "published note" if wiki is views.public else "note"
            remedy = "Link to it, or remove it"
            yield Problem(
                article.path, 1, f"no {who} links to this one", remedy, ProblemKind.ORPHAN
            )


def _linked(wiki: Wiki) -> set[Target | None]:
    links = ((a, target) for a in wiki.articles.values() for _, target in resolved_links(wiki, a))
    home = wiki.listings.folders[ROOT].index
    return {home} | {target for source, target in links if target is not source}
