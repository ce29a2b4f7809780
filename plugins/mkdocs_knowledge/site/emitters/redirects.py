"""The pages that forward a reader from a note's old address, on any static host."""

from collections.abc import Mapping
from html import escape

from mkdocs_knowledge.extensions import Emitter
from mkdocs_knowledge.wiki.config import SiteConfig
from mkdocs_knowledge.wiki.urls import file_of, href
from mkdocs_knowledge.wiki.wiki import Wiki

# Only a script can keep the fragment. It reads the link, so no text of a note's is ever code.
_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<title>{title}</title>
<link rel="canonical" href="{canonical}">
<meta name="robots" content="noindex">
<meta http-equiv="refresh" content="0; url={address}">
<p>{notice} <a href="{address}">{title}</a></p>
<script>location.replace(document.links[0].href + location.search + location.hash)</script>
</html>
"""


def _emit(wiki: Wiki, config: SiteConfig) -> Mapping[str, bytes]:
    return {
        file_of(url): _PAGE.format(
            language=escape(config.language),
            title=escape(article.title),
            canonical=escape(config.absolute(article.url) or href(url, article.url)),
            address=href(url, article.url),
            notice=config.labels["moved"],
        ).encode(errors="xmlcharrefreplace")
        for url, article in wiki.redirects.pages.items()
    }


emitter = Emitter(_emit, order=10)
