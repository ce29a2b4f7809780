"""The people, projects and tags that a vault's own notes have, and where a text names them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mkdocs_knowledge.ingest.catalogue import Card
from mkdocs_knowledge.paths import fold, folder_of, is_index, stem
from mkdocs_knowledge.text.filenames import link_target, slug
from mkdocs_knowledge.vault.privacy.markers import is_private_tag

_WORD = re.compile(r"[^\W_]+")
_LONGEST_NAME = 6  # In words.


@dataclass(frozen=True, slots=True)
class Entity:
    name: str
    target: str = ""
    """Of a wiki-link to its note."""


class Lexicon:
    def __init__(self, entries: Iterable[tuple[str, Entity]]) -> None:
        self._entities = {key: entity for name, entity in entries if (key := _key(name))}
        self._by_first_word: dict[str, set[Entity]] = defaultdict(set)
        for key, entity in self._entities.items():
            self._by_first_word[key[0]].add(entity)

    def get(self, name: str) -> Entity | None:
        return self._entities.get(_key(name))

    def by_first_name(self, name: str) -> Entity | None:
        """The only one who is called so."""
        candidates = self._by_first_word.get(fold(name), ())
        return next(iter(candidates)) if len(candidates) == 1 else None

    def find(self, words: Sequence[str]) -> Iterator[tuple[Entity, Sequence[str]]]:
        """The longest name that starts at each word, with its words as they were typed."""
        folded = tuple(map(fold, words))
        for start, word in enumerate(folded):
            if word in self._by_first_word:
                ends = range(start + _LONGEST_NAME, start, -1)
                if end := next((e for e in ends if folded[start:e] in self._entities), None):
                    yield self._entities[folded[start:end]], words[start:end]


class Vocabulary:
    """Imports add nothing to it, so that one wrong guess does not breed others."""

    def __init__(self, cards: Iterable[Card]) -> None:
        written = (c for c in cards if not (c.id or c.entry or c.is_copy or is_index(c.path)))
        own = sorted(written, key=lambda card: card.path)
        self.people = Lexicon(_named(own, {"person", "people", "persons", "personen"}))
        self.projects = Lexicon(_named(own, {"project", "projects", "projekt", "projekte"}))
        tags = sorted({tag for card in own for tag in card.tags if not is_private_tag(tag)})
        self.tags = Lexicon((tag.rpartition("/")[2], Entity(tag)) for tag in tags)

    def person_link(self, name: str) -> str:
        return _link(self.people, "people", name)

    def project_link(self, name: str) -> str:
        return _link(self.projects, "projects", name)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def _key(name: str) -> tuple[str, ...]:
    return tuple(words_of(fold(name)))


def _named(cards: Iterable[Card], kinds: set[str]) -> Iterator[tuple[str, Entity]]:
    for card in cards:
        if card.type.lower() in kinds or stem(folder_of(card.path)).lower() in kinds:
            entity = Entity(card.title, link_target(card.path))
            yield from ((name, entity) for name in (stem(card.path), *card.aliases, card.title))


def _link(lexicon: Lexicon, folder: str, name: str) -> str:
    """To the vault's own note if it has one. Empty for a name without a letter."""
    if (entity := lexicon.get(name)) and entity.target:
        return f"[[{entity.target}]]"
    return f"[[{folder}/{short}]]" if (short := slug(name)) else ""
