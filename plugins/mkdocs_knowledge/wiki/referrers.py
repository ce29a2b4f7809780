"""Finds who refers to a page, without waiting for every link in the wiki to be resolved.

Each step of resolution matches at least the last segment of a name. So references are grouped by
that segment, and a group is resolved when a target that could be meant by it is asked about.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from mkdocs_knowledge.vault.paths import folder_of
from mkdocs_knowledge.wiki.articles import Article, Attachment
from mkdocs_knowledge.wiki.names import ANY_KEY, key_of
from mkdocs_knowledge.wiki.resolver import Resolver, Target

Use = tuple[Article, int]
"""An article, and the number of one of its references."""


class Referrers:
    def __init__(self, articles: Iterable[Article], resolver: Resolver, base_path: str) -> None:
        self._resolver, self._base_path = resolver, base_path
        self._resolved: dict[str, dict[Target | None, list[Use]]] = {}
        self._users: dict[str, list[Article]] = defaultdict(list)
        for article in articles:
            for key in article.numbers_by_key:
                self._users[key].append(article)

    def of(self, target: Article | Attachment) -> Iterator[Use]:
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
