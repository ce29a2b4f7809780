"""What the search is told about the wiki."""

from collections.abc import Iterable

from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.search.entries import Entry, Section
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.urls import encode


def search_entries(articles: Iterable[Article]) -> list[Entry]:
    searchable = (article for article in articles if article.note.properties.searchable)
    return [_entry(article) for article in sorted(searchable, key=lambda article: article.path)]


def _entry(article: Article) -> Entry:
    properties, document = article.note.properties, article.document
    title_anchors = {heading.anchor for heading in document.headings if heading.level == 1}
    return Entry(
        path=article.path,
        url=encode(article.url),
        title=article.title,
        aliases=tuple(map(plain_text, properties.aliases)),
        tags=article.tags,
        categories=article.categories,
        description=plain_text(properties.description),
        sections=tuple(
            Section("", "", passage.text)
            if passage.anchor in title_anchors
            else Section(passage.anchor, passage.heading, passage.text)
            for passage in document.passages
        ),
    )
