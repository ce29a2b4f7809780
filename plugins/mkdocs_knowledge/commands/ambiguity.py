"""Finds the names that fit several files, between which only the length of a path decides."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from mkdocs_knowledge.markup.document import Reference
from mkdocs_knowledge.paths import VaultPath, fold, folder_of, is_note, join, stem
from mkdocs_knowledge.wiki.wiki import Wiki


class Ambiguity:
    def __init__(self, wiki: Wiki) -> None:
        paths = [*wiki.articles, *wiki.attachments]
        counts = Counter(fold(stem(path)) for path in paths)
        self._by_ending: dict[str, list[VaultPath]] = defaultdict(list)
        self._whole: set[str] = set()
        for path in (path for path in paths if counts[fold(stem(path))] > 1):
            for name in _names(path):
                self._whole.add(name)
                while name := name.partition("/")[2]:
                    self._by_ending[name].append(path)
        self._by_alias: dict[str, list[VaultPath]] = defaultdict(list)
        self._by_title: dict[str, list[VaultPath]] = defaultdict(list)
        for article in wiki.articles.values():
            self._by_title[fold(article.title)].append(article.path)
            for alias in set(map(fold, article.note.properties.aliases)):
                self._by_alias[alias].append(article.path)
        self._file_names = counts.keys()

    def rivals(self, reference: Reference, source: VaultPath) -> Sequence[VaultPath]:
        """All that a name fits, if they are several. A whole path and a neighbour are clear."""
        name = fold(reference.target)
        if stem(name) not in self._file_names:
            found = self._by_alias.get(name) or self._by_title.get(name, [])
        elif name in self._whole or fold(join(folder_of(source), name)) in self._whole:
            found = []
        else:
            found = self._by_ending.get(name, [])
        return found if len(found) > 1 else ()


def _names(path: VaultPath) -> Iterator[str]:
    yield fold(path)
    if is_note(path):
        yield fold(join(folder_of(path), stem(path)))
