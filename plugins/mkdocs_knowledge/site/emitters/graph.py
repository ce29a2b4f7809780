"""The wiki's network in small files, of which a page fetches only those around its note.

The browser works out the graphs and the related notes from them: see `assets/wiki/link-graph.js`.
"""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from hashlib import sha256

from mkdocs_knowledge.extensions import Emitter
from mkdocs_knowledge.paths import folder_of
from mkdocs_knowledge.site.theme.files import ASSETS_URL
from mkdocs_knowledge.wiki.config import SiteConfig
from mkdocs_knowledge.wiki.graph import CROWD, LinkGraph, make_graph
from mkdocs_knowledge.wiki.listings import ListingKind
from mkdocs_knowledge.wiki.urls import encode
from mkdocs_knowledge.wiki.wiki import Wiki

GRAPH_URL = f"{ASSETS_URL}/network/"
_SHARD_SIZE = 64
_LABELS = ("graph", "local_graph", "other", "related_notes", "shared", "whole_graph")


def _emit(wiki: Wiki, config: SiteConfig) -> Mapping[str, bytes]:
    if not (config.shows("graph") or config.shows("related")):
        return {}
    network = make_graph(wiki)
    rows = [*_note_rows(network), *_tag_rows(network)]
    shards = [_json(rows[at : at + _SHARD_SIZE]) for at in range(0, len(rows), _SHARD_SIZE)]
    graph = wiki.listings.overviews.get(ListingKind.GRAPH)
    index = {
        # Numbers shift when a note is added, so a cached shard must not meet a new one.
        "version": sha256(b"".join(shards)).hexdigest()[:8],
        "shardSize": _SHARD_SIZE,
        "crowd": CROWD,
        "notes": len(network.notes),
        "firsts": [encode(article.url) for article in network.notes[::_SHARD_SIZE]],
        "graph": encode(graph.url) if graph else None,
        "labels": {key: config.labels[key] for key in _LABELS},
    }
    files = {f"{GRAPH_URL}{number}.json": shard for number, shard in enumerate(shards)}
    return files | {f"{GRAPH_URL}index.json": _json(index)}


def _note_rows(network: LinkGraph) -> Iterator[tuple[object, ...]]:
    titles = Counter(article.title for article in network.notes)
    for article, targets, sources in zip(
        network.notes, network.outgoing, network.incoming, strict=False
    ):
        # The top folder gives the colour. Only namesakes need the rest, to be told apart.
        folder = folder_of(article.path)
        backlinks = bisect_left(sources, len(network.notes))
        yield (
            encode(article.url),
            article.title,
            targets,
            sources[: min(backlinks, CROWD)],  # Every neighbour of a hub fetches the hub's row.
            backlinks,
            sources[backlinks:],
            folder if titles[article.title] > 1 else folder.partition("/")[0],
            article.categories[0] if article.categories else "",
        )


def _tag_rows(network: LinkGraph) -> Iterator[tuple[object, ...]]:
    for tag, members in zip(network.tags, network.outgoing[len(network.notes) :], strict=True):
        yield encode(tag.url), f"#{tag.name}", members, [], 0, [], "", ""


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), check_circular=False).encode()


emitter = Emitter(_emit, GRAPH_URL, order=-10)
