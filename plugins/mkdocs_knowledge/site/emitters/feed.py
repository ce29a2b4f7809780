"""The Atom feed of the notes that changed last."""

import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mkdocs_knowledge.extensions import Emitter
from mkdocs_knowledge.markup.plaintext import as_plain
from mkdocs_knowledge.text.dates import Date
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.config import SiteConfig
from mkdocs_knowledge.wiki.listings import ListingKind
from mkdocs_knowledge.wiki.urls import Url
from mkdocs_knowledge.wiki.wiki import Wiki

FEED_URL = Url("feed.xml")
_LENGTH = 30
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def has_feed(wiki: Wiki, config: SiteConfig) -> bool:
    """Atom wants an absolute address and a date for every entry."""
    possible = bool(config.url) and ListingKind.RECENT in wiki.listings.overviews
    return possible and config.shows("feed") and wiki.is_free(FEED_URL)


def _emit(wiki: Wiki, config: SiteConfig) -> Mapping[str, bytes]:
    if not has_feed(wiki, config):
        return {}
    articles = wiki.listings.overviews[ListingKind.RECENT].articles[:_LENGTH]
    feed = Element("feed", {"xmlns": "http://www.w3.org/2005/Atom", "xml:lang": config.language})
    _describe(feed, config.name, config.absolute(Url("")), articles[0].date)
    _add(feed, "subtitle", config.description)
    _add(SubElement(feed, "author"), "name", config.author or config.name)
    SubElement(feed, "link", rel="self", href=config.absolute(FEED_URL) or "")
    feed.extend(_entry(article, config) for article in articles)
    indent(feed)
    xml = _NOT_IN_XML.sub("", tostring(feed, encoding="unicode"))
    return {FEED_URL: f'<?xml version="1.0" encoding="utf-8"?>\n{xml}\n'.encode()}


def _entry(article: Article, config: SiteConfig) -> Element:
    entry = Element("entry")
    _describe(entry, article.title, config.absolute(article.url), article.date)
    _add(entry, "published", _timestamp(article.created))
    _add(entry, "summary", as_plain(article.description))
    for name in dict.fromkeys((*article.categories, *article.tags)):
        SubElement(entry, "category", term=name)
    return entry


def _describe(element: Element, title: str, address: str | None, updated: Date | None) -> None:
    """What the feed and each of its entries must have."""
    _add(element, "id", address)
    _add(element, "title", title)
    _add(element, "updated", _timestamp(updated))
    SubElement(element, "link", href=address or "")


def _add(parent: Element, name: str, text: str | None) -> None:
    if text:
        SubElement(parent, name).text = text


def _timestamp(date: Date | None) -> str:
    return date.moment.isoformat(timespec="seconds") if date else ""


emitter = Emitter(_emit, FEED_URL)
