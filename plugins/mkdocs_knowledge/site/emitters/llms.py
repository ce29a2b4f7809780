"""`llms.txt`: the wiki's table of contents in Markdown, for language models."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from mkdocs_knowledge.extensions import Emitter
from mkdocs_knowledge.markup.plaintext import as_plain
from mkdocs_knowledge.text.escaping import as_commonmark
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.config import SiteConfig
from mkdocs_knowledge.wiki.urls import Url, encode
from mkdocs_knowledge.wiki.wiki import Wiki

LLMS_URL = Url("llms.txt")


def _emit(wiki: Wiki, config: SiteConfig) -> Mapping[str, bytes]:
    if not (config.shows("llms") and wiki.is_free(LLMS_URL)):
        return {}
    return {LLMS_URL: "\n".join([*_lines(wiki, config), ""]).encode(errors="replace")}


def _lines(wiki: Wiki, config: SiteConfig) -> Iterator[str]:
    yield f"# {_text(config.name)}"
    if config.description:
        yield f"\n> {_text(config.description)}"
    root = config.absolute(Url("")) or "./"
    for folder, articles in _by_top_folder(wiki).items():
        yield f"\n## {_text(folder) or config.labels['pages']}\n"
        for article in articles:
            link = f"- [{_text(article.title)}]({root}{encode(article.url)})"
            yield f"{link}: {_text(as_plain(article.description))}" if article.description else link


def _by_top_folder(wiki: Wiki) -> Mapping[str, list[Article]]:
    """A note that keeps out of the search keeps out of this index too."""
    sections: dict[str, list[Article]] = defaultdict(list)
    for path, folder in wiki.listings.folders.items():
        for article in (folder.index, *folder.articles):
            if article and article.note.properties.searchable:
                sections[path.partition("/")[0]].append(article)
    return sections


def _text(text: str) -> str:
    return as_commonmark(text if text.isprintable() else " ".join(text.split()))


emitter = Emitter(_emit, LLMS_URL)
