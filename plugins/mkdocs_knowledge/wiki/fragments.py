"""Finds the heading or block that a link's fragment names."""

from collections import defaultdict
from collections.abc import Sequence

from mkdocs_knowledge.markup.document import Anchor, Document
from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.markup.rules.headings import words
from mkdocs_knowledge.vault.paths import fold


class Fragments:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._by_text: dict[str, list[int]] = defaultdict(list)
        self._by_words: dict[str, list[int]] = defaultdict(list)
        self._parents: list[int | None] = []
        for index, heading in enumerate(document.headings):
            self._by_text[fold(heading.text)].append(index)
            self._by_words[words(heading.text)].append(index)
            parent = index - 1 if index else None
            while parent is not None and document.headings[parent].level >= heading.level:
                parent = self._parents[parent]
            self._parents.append(parent)

    def find(self, fragment: str) -> Anchor | None:
        """An id, the exact heading, or the heading with its punctuation read as spaces."""
        anchors = self._document.anchors
        if fragment in anchors:
            return anchors[fragment]
        path = [part for part in fragment.split("#") if part.strip()]
        if path and path[-1].startswith("^") and fold(path[-1]) in anchors:
            return anchors[fold(path[-1])]
        matches = self._nested(path) if len(path) > 1 else []
        matches = matches or self._named(fragment) or self._named(plain_text(fragment))
        return (
            self._document.headings[matches[0]].anchor if matches else anchors.get(fold(fragment))
        )

    def _named(self, name: str) -> list[int]:
        exact = self._by_text.get(fold(name.strip()))
        return exact or (self._by_words.get(words(name), []) if words(name) else [])

    def _nested(self, path: Sequence[str]) -> list[int]:
        """The headings that have the last name, below headings that have the others."""
        matches = self._named(path[0])
        for name in path[1:]:
            above = set(matches)
            matches = [index for index in self._named(name) if self._is_below(index, above)]
        return matches

    def _is_below(self, index: int, above: set[int]) -> bool:
        parent = self._parents[index]
        return parent is not None and (parent in above or self._is_below(parent, above))
