"""Turns a wiki's articles into the documents that are indexed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mkdocs_knowledge.markup.document import Role
from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.markup.plaintext import as_plain
from mkdocs_knowledge.search.documents import MAX_NAME_LENGTH, DocumentSection, SearchDocument
from mkdocs_knowledge.vault.notes import PrivateNote
from mkdocs_knowledge.vault.privacy.traces import MARK
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.languages import note_language
from mkdocs_knowledge.wiki.urls import encode
from mkdocs_knowledge.wiki.wiki import Wiki


def search_documents(wiki: Wiki) -> list[SearchDocument]:
    """Return the documents of the searchable articles, in the order of their paths."""
    searchable = [article for article in wiki.listed if article.note.properties.searchable]
    labels = _link_labels(searchable, wiki)
    documents: list[SearchDocument] = []
    for article in sorted(searchable, key=lambda article: article.path):
        whole = _document(article, labels.get(article, ()))
        is_split = article.document.standalone_sections
        documents += _split_standalone(article, whole) if is_split else [whole]
    return documents


def _link_labels(sources: Iterable[Article], wiki: Wiki) -> dict[Article, list[str]]:
    """Return the labels that published notes give to their links to each note."""
    labels: dict[Article, list[str]] = defaultdict(list)
    for source in sources:
        if not isinstance(source.note, PrivateNote):
            for target, label in set(_labelled_links(source, wiki)):
                labels[target].append(label)
    return labels


def _labelled_links(source: Article, wiki: Wiki) -> Iterator[tuple[Article, str]]:
    references = source.document.references
    for mention in source.document.mentions:
        reference, label = references[mention.reference], as_plain(mention.label)
        is_own_words = (reference.label or not reference.wiki) and label != reference.target
        if is_own_words and reference.role is Role.LINK and label and MARK not in label:
            target = wiki.resolve(reference, source)
            if isinstance(target, Article) and target is not source and label != target.title:
                yield target, label[:MAX_NAME_LENGTH]


def _split_standalone(article: Article, whole: SearchDocument) -> Iterator[SearchDocument]:
    """Yield a document for each standalone section, and one for the rest of the note."""
    levels: dict[str, int] = {each.anchor: each.level for each in article.document.headings}
    standalone = article.document.standalone_sections
    rest: list[DocumentSection] = []
    parts: list[list[DocumentSection]] = []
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
        sections = (
            DocumentSection("", "", first.text),
            *(replace(each, anchor="") for each in below),
        )
        url = f"{whole.url}#{first.anchor}"
        yield replace(
            whole,
            url=url,
            title=first.heading,
            aliases=(),
            description="",
            sections=sections,
            link_labels=(),
        )


def _document(article: Article, link_labels: Iterable[str]) -> SearchDocument:
    properties, document = article.note.properties, article.document
    title_anchors = {heading.anchor for heading in document.headings if heading.level == 1}
    return SearchDocument(
        path=article.path,
        url=encode(article.url),
        title=article.title,
        aliases=tuple(map(plain_text, properties.aliases)),
        tags=article.tags,
        categories=article.categories,
        description=plain_text(properties.description),
        sections=tuple(
            DocumentSection("", "", passage.text)
            if passage.anchor in title_anchors
            else DocumentSection(passage.anchor, passage.heading, passage.text)
            for passage in document.passages
        ),
        link_labels=tuple(sorted(link_labels)),
        language=note_language(article),
    )
