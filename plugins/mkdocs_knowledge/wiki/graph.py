"""The links between notes, and the tags that they share, as numbered nodes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.listings import Listing
from mkdocs_knowledge.wiki.urls import encode
from mkdocs_knowledge.wiki.wiki import Wiki

CROWD = 40
"""A note with more neighbours than this, or a tag on more notes, tells nothing about any two."""


@dataclass(frozen=True)
class LinkGraph:
    """A node's number is its place among the notes, which the tags follow."""

    notes: list[Article]
    """In the order of their encoded URLs, in which a browser can look one up."""
    tags: list[Listing]
    """Only those that set a few notes apart."""
    outgoing: list[list[int]]
    """For each node, each target once. A tag leads to its notes."""
    incoming: list[list[int]]


def make_graph(wiki: Wiki) -> LinkGraph:
    notes = sorted(wiki.listed, key=lambda article: encode(article.url))
    tags = [tag for tag in wiki.listings.tags.values() if 1 < tag.total <= CROWD]
    numbers: dict[object, int] = {article: number for number, article in enumerate(notes)}
    outgoing = [*_links(wiki, notes, numbers), *([numbers[a] for a in t.articles] for t in tags)]
    incoming: list[list[int]] = [[] for _ in outgoing]
    for source, targets in enumerate(outgoing):
        for target in targets:
            incoming[target].append(source)
    return LinkGraph(notes, tags, outgoing, incoming)


def _links(wiki: Wiki, notes: list[Article], numbers: Mapping[object, int]) -> Iterator[list[int]]:
    for own, article in enumerate(notes):
        found = dict.fromkeys(map(numbers.get, wiki.leads_to(article)))
        yield [number for number in found if number is not None and number != own]
