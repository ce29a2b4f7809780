"""The wiki: every article, with its references resolved and its backlinks known."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from mkdocs_knowledge.markup.document import PLACEHOLDER, Anchor, Reference
from mkdocs_knowledge.wiki.articles import Article, Attachment
from mkdocs_knowledge.wiki.backlinks import invert
from mkdocs_knowledge.wiki.fragments import Fragments
from mkdocs_knowledge.wiki.listings import make_listings
from mkdocs_knowledge.wiki.relations import relate
from mkdocs_knowledge.wiki.resolver import Resolver, Target
from mkdocs_knowledge.wiki.urls import Url, UrlSpace, UrlStyle

PLACEHOLDERS = re.compile(rf"{PLACEHOLDER}(\d{{1,9}})")


@dataclass(frozen=True)
class Surroundings:
    """What the wiki shares its site with."""

    style: UrlStyle
    base_path: str = "/"
    fixed: Collection[Attachment] = ()
    """The files and pages that are published whether or not a note uses them."""


class Wiki:
    def __init__(
        self, articles: Iterable[Article], files: Iterable[Attachment], site: Surroundings
    ) -> None:
        self.articles = {article.path: article for article in articles}
        every = self.articles.values()
        space = UrlSpace(site.style, [a.url for a in every] + [file.url for file in site.fixed])
        self.listings = make_listings(every, space)
        # Attachments get their URLs last, and take none: no page may depend on an unused file.
        attachments = {file.path: _placed(file, space) for file in files}
        attachments |= {file.path: file for file in site.fixed}
        self._resolver = Resolver(self.articles, attachments, self.listings, site.base_path)
        self.targets = {article: self._resolve(article) for article in every}
        self.related = {
            a: [relate(relation, a, self._resolver) for relation in a.note.properties.relations]
            for a in every
        }
        self.backlinks = invert(every, self.targets, self.related)
        self._fragments: dict[Article, Fragments] = {}

    def resolve(self, reference: Reference, source: Article) -> Target | None:
        return self._resolver.resolve(reference, source)

    def anchor(self, article: Article, fragment: str) -> Anchor | None:
        """None if the fragment names nothing in the article."""
        if not fragment:
            return Anchor("")
        if article not in self._fragments:
            self._fragments[article] = Fragments(article.document)
        return self._fragments[article].find(fragment)

    def used_attachments(self) -> set[Attachment]:
        targets = [target for resolved in self.targets.values() for target in resolved.values()]
        targets += [related.target for relations in self.related.values() for related in relations]
        return {target for target in targets if isinstance(target, Attachment)}

    def _resolve(self, article: Article) -> dict[int, Target | None]:
        """Only the references that are still in the HTML count."""
        references = article.document.references
        numbers = map(int, PLACEHOLDERS.findall(article.document.html))
        return {
            number: self._resolver.resolve(references[number], article)
            for number in numbers
            if number < len(references)
        }


def _placed(file: Attachment, space: UrlSpace) -> Attachment:
    if space.is_free(file.url):
        return file
    return Attachment(file.path, Url(f"assets/knowledge/files/{file.url}"))
