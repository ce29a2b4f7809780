"""The notes that name a person or a project, by category and date."""

from collections import defaultdict
from collections.abc import Sequence

from mkdocs_knowledge.vault.paths import fold
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.backlinks import Backlink
from mkdocs_knowledge.wiki.listings import Listing, Listings

_RELATIONS = frozenset({"people", "projects"})
_CATEGORIES = _RELATIONS | {"person", "project", "personen", "projekt", "projekte"}


def has_dossier(article: Article, backlinks: Sequence[Backlink]) -> bool:
    """Whether the note says that it is a person or a project, or another names it as one."""
    kinds = map(fold, (*article.categories, article.note.properties.type))
    return not _CATEGORIES.isdisjoint(kinds) or any(
        link.relations and not _RELATIONS.isdisjoint(link.relations) for link in backlinks
    )


def dossier(
    backlinks: Sequence[Backlink], listings: Listings
) -> list[tuple[Listing | None, list[Backlink]]]:
    """Each note under its first category, the newest first. Those without either come last."""
    groups: dict[str, list[Backlink]] = defaultdict(list)
    for link in sorted(backlinks, key=_age):
        categories = link.source.categories
        groups[fold(categories[0]) if categories else ""].append(link)
    keys = sorted(groups, key=lambda key: (not key, key))
    return [(listings.categories.get(key), groups[key]) for key in keys]


def _age(link: Backlink) -> float:
    """A meeting belongs to the day that it was held, however late its notes were corrected."""
    date = link.source.created or link.source.updated
    return -date.moment.timestamp() if date else float("inf")
