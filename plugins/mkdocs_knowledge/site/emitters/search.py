"""The index from which the browser searches."""

from collections.abc import Mapping

from mkdocs_knowledge.extensions import Emitter
from mkdocs_knowledge.search.collection import search_documents
from mkdocs_knowledge.search.index import build_index
from mkdocs_knowledge.site.theme.files import ASSETS_URL
from mkdocs_knowledge.wiki.config import SiteConfig
from mkdocs_knowledge.wiki.languages import vault_language
from mkdocs_knowledge.wiki.wiki import Wiki


def _emit(wiki: Wiki, config: SiteConfig) -> Mapping[str, bytes]:
    if not config.has_search:
        return {}
    documents = search_documents(wiki)
    index = dict(build_index(documents, vault_language(wiki, config)))
    if config.options.lunr_index:
        from mkdocs_knowledge.search.lunr_index import lunr_index  # Few sites need lunr loaded.

        index["search/lunr.json"] = lunr_index(documents)
    return {f"{ASSETS_URL}/{name}": content for name, content in index.items()}


emitter = Emitter(_emit, f"{ASSETS_URL}/search", order=-20)
