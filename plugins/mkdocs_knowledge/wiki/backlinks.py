"""Finds the notes that lead to a note, and what they say about it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mkdocs_knowledge.markup.document import Mention
from mkdocs_knowledge.paths import fold, folder_of
from mkdocs_knowledge.wiki.articles import Article, PublishedFile
from mkdocs_knowledge.wiki.listings import Listing, Listings
from mkdocs_knowledge.wiki.names import ANY_KEY, key_of
from mkdocs_knowledge.wiki.relations import ResolvedRelation
from mkdocs_knowledge.wiki.resolver import Resolver, Target

Use = tuple[Article, int]
"""An article, and the number of one of its references."""

_RELATIONS = frozenset({"people", "projects"})
_CATEGORIES = _RELATIONS | {"person", "project", "personen", "projekt", "projekte"}


@dataclass(frozen=True, slots=True)
class Backlink:
    source: Article
    relations: tuple[str, ...]
    mentions: tuple[Mention, ...]
    """Those that stand in a sentence, each sentence once. A link on its own says nothing more."""


def backlink(
    source: Article, numbers: Iterable[int], related: Iterable[ResolvedRelation]
) -> Backlink:
    sentences: dict[str, Mention] = {}
    places = source.mention_places
    for place in sorted(places[number] for number in numbers if number in places):
        mention = source.document.mentions[place]
        if (mention.before or mention.after).strip():
            sentences.setdefault(mention.before + mention.label + mention.after, mention)
    names = dict.fromkeys(relation.name for relation in related if relation.name)
    return Backlink(source, tuple(names), tuple(sentences.values()))


class Referrers:
    def __init__(self, articles: Iterable[Article], resolver: Resolver, base_path: str) -> None:
        self._resolver, self._base_path = resolver, base_path
        self._resolved: dict[str, dict[Target | None, list[Use]]] = {}
        self._users: dict[str, list[Article]] = defaultdict(list)
        for article in articles:
            for key in article.numbers_by_key:
                self._users[key].append(article)

    def of(self, target: Article | PublishedFile) -> Iterator[Use]:
        names = [target.path, target.url, folder_of(target.path), self._base_path]
        names.append(folder_of(target.url))
        if isinstance(target, Article):
            names += [target.title, *target.note.properties.aliases]
            for former in self._resolver.former_names.get(target, ()):
                names += [former, folder_of(former)]
        for key in {ANY_KEY, *map(key_of, names)} & self._users.keys():
            yield from self._group(key).get(target, ())

    def _group(self, key: str) -> dict[Target | None, list[Use]]:
        if key not in self._resolved:
            uses = self._resolved[key] = defaultdict(list)
            for source in self._users[key]:
                for number in source.numbers_by_key[key]:
                    target = self._resolver.resolve(source.document.references[number], source)
                    uses[target].append((source, number))
        return self._resolved[key]


def is_person_or_project(article: Article, backlinks: Sequence[Backlink]) -> bool:
    """Whether the note says that it is a person or a project, or another names it as one."""
    kinds = map(fold, (*article.categories, article.note.properties.type))
    return not _CATEGORIES.isdisjoint(kinds) or any(
        link.relations and not _RELATIONS.isdisjoint(link.relations) for link in backlinks
    )


def group_by_category(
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
