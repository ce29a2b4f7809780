"""HTML to Markdown, for every source that has HTML.

Sources write what HTML has no element for as `<blockquote data-callout data-title>`,
`<sup data-footnote>` and `<div data-defines-footnote>`.
"""

import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from html import escape

from bs4 import BeautifulSoup, Tag
from selectolax.lexbor import LexborHTMLParser

from mkdocs_knowledge.convert import tables
from mkdocs_knowledge.convert.attachments import Attachments
from mkdocs_knowledge.convert.converter import Converter
from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.markup.nesting import TooDeepError, check_html

Resolve = Callable[[str], str]
"""From the address of a link or a picture to the one to write. With none, its words stay."""

_UNSEEN = ["head", "script", "style", "template", "noscript", "svg", "select", "title"]
_MEANINGLESS = ["span", "font", "u", "small", "big", "ins", "time", "abbr", "label"]
_VOID = ("br", "col", "hr", "img", "input")
_INLINE_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,(.*)", re.DOTALL)
TOO_DEEP = ("its HTML is nested too deeply", "Save it as PDF or as text")


def parse(html: str) -> LexborHTMLParser:
    """As a browser would, whatever is left unclosed."""
    try:
        check_html(html)
    except TooDeepError:
        raise SourceError(*TOO_DEEP) from None
    return LexborHTMLParser(html)


def to_markdown(html: str, attachments: Attachments, resolve: Resolve = str) -> str:
    """Pictures that are a part of the HTML go to `attachments`."""
    tree = parse(html)
    tree.strip_tags(_UNSEEN, recursive=True)
    tree.unwrap_tags(_MEANINGLESS, delete_empty=True)
    soup = BeautifulSoup((tree.body and tree.body.html) or "", "html.parser")
    for element in soup.find_all(("a", "img", "iframe", "video", "audio")):
        _readdress(element, attachments, resolve)
    for listing in soup.find_all("ol"):
        _number(listing)
    try:
        for table in reversed(soup.find_all("table")):
            tables.prepare(table)
        return str(Converter().convert_soup(soup)).strip()
    except RecursionError:
        raise SourceError(*TOO_DEEP) from None


def element(name: str, inner_html: str = "", /, **attributes: str) -> str:
    """An element's HTML. `data_title` stands for `data-title`."""
    pairs = (f' {key.replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{''.join(pairs)}>{inner_html}" + f"</{name}>" * (name not in _VOID)


def _readdress(element: Tag, attachments: Attachments, resolve: Resolve) -> None:
    attribute = "href" if element.name == "a" else "src"
    address = str(element.get("data-src") or element.get(attribute) or "").strip()
    element[attribute] = ""
    with suppress(ValueError):  # What is neither an address nor a picture leaves only its words.
        if picture := _INLINE_PICTURE.match(address):
            element[attribute] = attachments.add(f"image.{picture[1]}", b64decode(picture[2]))
        elif address and not address.lower().startswith(("data:", "javascript:")):
            element[attribute] = resolve(address)


def _number(listing: Tag) -> None:
    """The library would count each item's predecessors anew."""
    start = str(listing.get("start", ""))
    first = int(start) if start.isdecimal() and len(start) < 9 else 1
    for number, item in enumerate(listing.find_all("li", recursive=False), first):
        item["data-number"] = str(number)
