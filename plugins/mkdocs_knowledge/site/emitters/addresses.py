"""The addresses of all listed pages, from which the 404 page picks its suggestions."""

import json
from collections.abc import Mapping

from mkdocs_knowledge.extensions import Emitter
from mkdocs_knowledge.paths import folder_of
from mkdocs_knowledge.site.theme.files import ASSETS_URL
from mkdocs_knowledge.wiki.config import SiteConfig
from mkdocs_knowledge.wiki.listings import ListingKind
from mkdocs_knowledge.wiki.urls import encode
from mkdocs_knowledge.wiki.wiki import Wiki

_URL = f"{ASSETS_URL}/addresses.json"


def _emit(wiki: Wiki, config: SiteConfig) -> Mapping[str, bytes]:
    rows: list[tuple[str, str, str]] = [
        (encode(a.url), a.title, folder_of(a.path)) for a in wiki.listed
    ]
    for listing in wiki.listings.generated():
        if listing.kind in wiki.listings.overviews:
            rows.append((encode(listing.url), config.labels[listing.kind], ""))
        elif listing.kind is ListingKind.FOLDER:
            rows.append(
                (encode(listing.url), listing.title or config.name, folder_of(listing.name))
            )
        else:
            mark = "#" if listing.kind is ListingKind.TAG else ""
            rows.append((encode(listing.url), mark + listing.name, config.labels[listing.kind]))
    return {_URL: json.dumps(sorted(rows), separators=(",", ":")).encode()}


emitter = Emitter(_emit, _URL)
