"""Finds the texts that share their wording with another, such as a note before it was edited."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import TypeAlias
from zlib import crc32

from mkdocs_knowledge.paths import VaultPath

Shingles: TypeAlias = frozenset[int]

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")  # Chinese and Japanese have no spaces.
_BOILERPLATE = 50  # Words that so many texts have come from a template.


def shingles(text: str) -> Shingles:
    """Return a hash of each pair of neighbouring words."""
    pairs = pairwise(["", *_WORD.findall(text.lower())])
    return frozenset(crc32(" ".join(pair).encode()) for pair in pairs)


class OverlapIndex:
    """An index of texts by their shingles."""

    def __init__(self, texts: Mapping[VaultPath, Shingles]) -> None:
        self.texts = texts
        self._holders: dict[int, list[VaultPath]] = defaultdict(list)
        for path, text in texts.items():
            for shingle in text:
                self._holders[shingle].append(path)

    def shared_with(self, text: Shingles) -> Counter[VaultPath]:
        """Count the shingles that each text has in common with this one."""
        holders = (self._holders.get(shingle, ()) for shingle in text)
        return Counter(path for paths in holders if len(paths) < _BOILERPLATE for path in paths)
