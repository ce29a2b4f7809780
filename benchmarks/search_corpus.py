"""A built site's notes, read back from its index, and a vault many times that size."""

import json
import re
from collections import Counter
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from string import ascii_lowercase

from mkdocs_knowledge.search.documents import DocumentSection, Passage, SearchDocument
from mkdocs_knowledge.search.reader import MANIFEST, IndexReader

RARE = 5
"""A word is rare if no more notes than this hold it."""
_WORD = re.compile("[A-Za-z]{4,}")


def entries_of(assets: Path) -> list[SearchDocument]:
    """The index keeps aliases, tags and categories as one list, so all come back as aliases."""
    index = IndexReader(lambda name: (assets / name).read_bytes())
    count = sum(json.loads((assets / MANIFEST).read_bytes())["passages"])
    notes = groupby(map(index.passage, range(count)), key=lambda passage: passage.path)
    return [_entry(list(passages)) for _, passages in notes]


def enlarge(entries: list[SearchDocument], times: int) -> list[SearchDocument]:
    """Each copy has rare words of its own, so the vocabulary grows as a real vault's would."""
    counts = Counter(word for entry in entries for word in set(_WORD.findall(repr(entry).lower())))
    common = {word for word, count in counts.items() if count > RARE}
    return entries + [_copy(entry, copy, common) for copy in range(1, times) for entry in entries]


def _entry(passages: list[Passage]) -> SearchDocument:
    path, url, title, labels, _ = passages[0]
    sections = tuple(DocumentSection(*piece) for passage in passages for piece in passage.pieces)
    return SearchDocument(path, url, title, tuple(labels), (), (), "", sections)


def _copy(entry: SearchDocument, copy: int, common: set[str]) -> SearchDocument:
    shifted = str.maketrans(ascii_lowercase, ascii_lowercase[copy:] + ascii_lowercase[:copy])

    def vary_word(match: re.Match[str]) -> str:
        word = match[0].lower()
        return match[0] if word in common else word.translate(shifted)

    def vary(text: str) -> str:
        return _WORD.sub(vary_word, text)

    return replace(
        entry,
        path=f"{copy}/{vary(entry.path)}",
        url=f"{copy}/{vary(entry.url)}",
        title=vary(entry.title),
        aliases=tuple(map(vary, entry.aliases)),
        sections=tuple(
            DocumentSection(s.anchor, vary(s.heading), vary(s.text)) for s in entry.sections
        ),
    )
