"""The files of a site that are made from the whole wiki, and are not its pages."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from mkdocs_knowledge.search.documents import search_entries
from mkdocs_knowledge.search.index import build_index
from mkdocs_knowledge.site.context import BuildContext
from mkdocs_knowledge.site.emitters.feed import FEED_URL, feed_file
from mkdocs_knowledge.site.emitters.graph import GRAPH_URL, graph_files
from mkdocs_knowledge.site.emitters.llms import LLMS_URL, llms_file
from mkdocs_knowledge.site.emitters.redirects import redirect_pages
from mkdocs_knowledge.site.theme.config import ASSETS_URL
from mkdocs_knowledge.wiki.wiki import Wiki


class Maker(NamedTuple):
    prefix: str
    """What the paths of its files start with. A server makes them when one is asked for."""
    make: Callable[[BuildContext, Wiki], Mapping[str, bytes]]


def _search(setup: BuildContext, wiki: Wiki) -> Mapping[str, bytes]:
    index = build_index(search_entries(wiki.articles.values()), setup.language)
    return {f"{ASSETS_URL}/{name}": content for name, content in index.items()}


# The slowest first, since a build shares them out among its workers in this order.
MAKERS = (
    Maker(f"{ASSETS_URL}/search", _search),
    Maker(GRAPH_URL, graph_files),
    Maker(LLMS_URL, llms_file),
    Maker(FEED_URL, feed_file),
    Maker("", redirect_pages),
)
