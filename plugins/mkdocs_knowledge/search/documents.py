"""What the search is told about the wiki."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.search.entries import Entry, Section
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.urls import encode


def search_entries(articles: Iterable[Article]) -> list[Entry]:
    searchable = (
        article
        for article in articles
        if article.note.properties.searchable and not article.is_unlisted
    )
    return [
        entry
        for article in sorted(searchable, key=lambda article: article.path)
        for entry in (
            _split(article) if article.document.standalone_sections else [_entry(article)]
        )
    ]


def _split(article: Article) -> Iterator[Entry]:
    """Yield an entry for each section that stands alone, and one for the rest of the note."""
    whole = _entry(article)
    levels: dict[str, int] = {each.anchor: each.level for each in article.document.headings}
    standalone = article.document.standalone_sections
    rest: list[Section] = []
    parts: list[list[Section]] = []
    level = None
    for section in whole.sections:
        if section.anchor and not standalone.isdisjoint((section.anchor, section.heading)):
            parts.append([section])
            level = levels.get(section.anchor)
        elif level is not None and levels.get(section.anchor, 0) > level:
            parts[-1].append(section)
        else:
            rest.append(section)
            level = None
    yield replace(whole, sections=tuple(rest))
    for first, *below in parts:
        sections = (Section("", "", first.text), *(replace(each, anchor="") for each in below))
        url = f"{whole.url}#{first.anchor}"
        yield replace(
            whole, url=url, title=first.heading, aliases=(), description="", sections=sections
        )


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
