"""What the search is told about the wiki."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.search.entries import Entry, Section
from mkdocs_knowledge.vault.paths import is_lessons_file
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.urls import encode

_PROBLEM = re.compile(r"\bproblem ?:|^problem$", re.IGNORECASE | re.MULTILINE)


def search_entries(articles: Iterable[Article]) -> list[Entry]:
    searchable = (article for article in articles if article.note.properties.searchable)
    return [
        entry
        for article in sorted(searchable, key=lambda article: article.path)
        for entry in (_lessons(article) if is_lessons_file(article.path) else [_entry(article)])
    ]


def _lessons(article: Article) -> Iterator[Entry]:
    """Each lesson is found on its own, and what remains of the file is one more entry."""
    whole = _entry(article)
    levels: dict[str, int] = {each.anchor: each.level for each in article.document.headings}
    rest: list[Section] = []
    lessons: list[list[Section]] = []
    level = None
    for section, following in zip_longest(whole.sections, whole.sections[1:]):
        if level is not None and levels.get(section.anchor, 0) > level:
            lessons[-1].append(section)
        elif section.anchor and _starts_lesson(section, following):
            lessons.append([section])
            level = levels.get(section.anchor)
        else:
            rest.append(section)
            level = None
    yield replace(whole, sections=tuple(rest))
    for first, *below in lessons:
        sections = (Section("", "", first.text), *(replace(each, anchor="") for each in below))
        url = f"{whole.url}#{first.anchor}"
        yield replace(
            whole, url=url, title=first.heading, aliases=(), description="", sections=sections
        )


def _starts_lesson(section: Section, following: Section | None) -> bool:
    has_heading = following is not None and following.heading.rstrip(":").lower() == "problem"
    return has_heading or bool(_PROBLEM.search(section.text))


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
