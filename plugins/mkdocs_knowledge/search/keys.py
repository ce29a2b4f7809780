"""Terms that are not words: whole titles, and what the filters match."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from mkdocs_knowledge.search.entries import Entry
from mkdocs_knowledge.text.tokens import MAX_TERM_LENGTH, normalize


def title_key(words: Iterable[str]) -> str:
    """A title as one term. It has no spaces, so `startpage` finds "Start page"."""
    return "=" + normalize("".join(words))[:MAX_TERM_LENGTH]


def filter_key(field: str, value: str) -> str:
    # No word starts with a colon, so a word's completions never reach these.
    return f":{field}:{normalize(value)}"


def label_keys(entry: Entry) -> Iterator[str]:
    """A note with the tag `a/b` has the tag `a` too, and likewise for categories."""
    for field, labels in (("tag", entry.tags), ("category", entry.categories)):
        for label in labels:
            levels = label.removeprefix("#").split("/")
            for depth in range(len(levels)):
                yield filter_key(field, "/".join(levels[: depth + 1]))


@lru_cache(maxsize=64)
def folder_keys(folder: str) -> list[str]:
    """The folder from the root and from each segment on, for a filter to start at any of them."""
    rooted = f"/{folder}/" if folder else "/"
    starts = [0, *(at + 1 for at, character in enumerate(rooted[:-1]) if character == "/")]
    return [filter_key("path", rooted[start:]) for start in starts]
