"""The words that a text is about: those that it uses most, but for those that any text uses."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from mkdocs_knowledge.memory.fillers import FILLERS
from mkdocs_knowledge.text import tokens
from mkdocs_knowledge.text.tokens import stems

_READ = 60_000  # Characters. What a long text is about shows in its start.
_TITLE_WEIGHT = 2
_SHORTEST, _LONGEST = 3, 30
_NOISE = re.compile(
    r"://\S+|\\[nrt]|^(?:using|import|from|package|#include) [\w.<\"{]+.*", re.MULTILINE
)
_WORD = re.compile(r"[^\d]+\d{0,3}")  # `oauth2` and `sha256`, but no number or checksum.
_TOO_GENERAL = Path(__file__).with_name("generic.txt").read_text(encoding="utf-8").split()

GENERIC = frozenset([*_TOO_GENERAL, *(word for word in FILLERS if len(word) >= _SHORTEST)])
"""Fillers, keywords of programming languages, and the like. `it` and `es` can be subjects."""


def keywords(title: str, text: str) -> list[str]:
    """The most telling first. The forms of a word count together, under the most used one."""
    counts = Counter(_candidates(_NOISE.sub(" ", text[:_READ])))
    counts.update(dict.fromkeys(_candidates(title), _TITLE_WEIGHT))
    stem_of = stems(counts, {}, "en")
    forms: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for word, count in counts.most_common():
        totals[forms.setdefault(stem_of[word], word)] += count
    return [word for word, _ in totals.most_common()]


def _candidates(text: str) -> Iterator[str]:
    for word in tokens.words(text):
        if tokens.is_unspaced(word):
            # Most words have two characters, and a pair that spans two words means nothing.
            yield from (pair for pair in tokens.pairs(word)[::2] if pair[1:])
            continue
        for part in map(tokens.lower, tokens.parts(word) or [word]):
            if _SHORTEST <= len(part) <= _LONGEST and part not in GENERIC and _WORD.fullmatch(part):
                yield part
