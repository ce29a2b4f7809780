"""The files of a site that are made from the whole wiki, and are not its pages."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from mkdocs_knowledge.search.index import build_index
from mkdocs_knowledge.site.entries import search_entries
from mkdocs_knowledge.site.feed import FEED_URL, feed_file
from mkdocs_knowledge.site.forwarding import forwarding_pages
from mkdocs_knowledge.site.llms import LLMS_URL, llms_file
from mkdocs_knowledge.site.setup import Setup
from mkdocs_knowledge.site.shards import NETWORK_URL, network_files
from mkdocs_knowledge.site.theme import ASSETS_URL
from mkdocs_knowledge.wiki.graph import Wiki


class Maker(NamedTuple):
    prefix: str
    """What the paths of its files start with. A server makes them when one is asked for."""
    make: Callable[[Setup, Wiki], Mapping[str, bytes]]


def _search(setup: Setup, wiki: Wiki) -> Mapping[str, bytes]:
    index = build_index(search_entries(wiki.articles.values()), setup.language)
    return {f"{ASSETS_URL}/{name}": content for name, content in index.items()}


# The slowest first, since a build shares them out among its workers in this order.
MAKERS = (
    Maker(f"{ASSETS_URL}/search", _search),
    Maker(NETWORK_URL, network_files),
    Maker(LLMS_URL, llms_file),
    Maker(FEED_URL, feed_file),
    Maker("", forwarding_pages),
)
