"""Writes the searchable notes as one standard lunr index, for other programs to load."""

import json
import re
from collections.abc import Sequence

from lunr import get_default_builder  # type: ignore[import-untyped]

from mkdocs_knowledge.search.documents import SearchDocument

_BOOSTS = {"title": 10, "aliases": 5, "tags": 2, "text": 1}
# lunr.js and lunr.py each refuse terms that are out of order, and they sort these differently.
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def lunr_index(documents: Sequence[SearchDocument]) -> bytes:
    """Return the serialised index, with lunr's English pipeline. A note's `ref` is its URL."""
    builder = get_default_builder()
    builder.ref("url")
    for name, boost in _BOOSTS.items():
        builder.field(name, boost=boost)
    for document in documents:
        sections = (f"{section.heading} {section.text}" for section in document.sections)
        fields = {
            "title": [document.title],
            "aliases": document.aliases,
            "tags": [*document.tags, *document.categories],
            "text": [document.description, *sections],
        }
        texts = {name: _ASTRAL.sub(" ", " ".join(parts)) for name, parts in fields.items()}
        builder.add({"url": document.url or "./", **texts})
    if not documents:
        builder.add({"url": "./"} | dict.fromkeys(_BOOSTS, ""))  # lunr.py cannot index nothing.
    return json.dumps(builder.build().serialize(), separators=(",", ":")).encode()
