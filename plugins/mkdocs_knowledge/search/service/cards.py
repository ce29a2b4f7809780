"""What the cache holds about a note beside its index, and under which names."""

from typing import NamedTuple

PATHS = "index/paths"
"""Of the index's entries, in its order."""
LINKS = "links"
"""For every note, the notes that it leads to."""
PROPERTIES = "properties"
"""For every note, its date and the values of its properties."""
CARDS = "index/cards/"


class Card(NamedTuple):
    """Under `CARDS` and the note's path."""

    title: str
    url: str | None
    summary: str
    private: bool
