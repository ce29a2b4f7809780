"""The posting that a page embeds for search engines, as schema.org's `JobPosting`."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from mkdocs_knowledge.career.reading.blocks import html_blocks
from mkdocs_knowledge.career.reading.fetching import Given
from mkdocs_knowledge.career.reading.lines import Line, block_lines, read_line, text_lines
from mkdocs_knowledge.convert.formats import Format
from mkdocs_knowledge.markup.nesting import check_html

_STRUCTURED = ("qualifications", "skills", "experienceRequirements", "educationRequirements")


def embedded_lines(given: Given) -> list[Line]:
    if given.kind is not Format.HTML:
        return []
    with suppress(Exception):  # What is wrong with the page, its reader will say.
        check_html(page := given.text())
        for script in LexborHTMLParser(page).css('script[type="application/ld+json" i]'):
            if posting := _job_posting(script.text()):
                return list(_structured_lines(posting))
    return []


def _job_posting(source: str) -> dict[str, Any] | None:
    found: list[dict[str, Any]] = []

    def note(each: dict[str, Any]) -> dict[str, Any]:
        if "JobPosting" in str(each.get("@type")):
            found.append(each)
        return each

    with suppress(ValueError):
        json.loads(source, strict=False, object_hook=note)
    return next(iter(found), None)


def _structured_lines(posting: dict[str, Any]) -> Iterator[Line]:
    yield read_line(html.unescape(str(posting.get("title", ""))), heading=1)
    yield from _described(posting.get("description"))
    yield Line("Requirements", heading=2)
    for name in _STRUCTURED:
        yield from (line._replace(bullet=True) for line in _described(posting.get(name)))


def _described(value: object) -> list[Line]:
    """Sites give text, HTML, or HTML that is escaped once more."""
    if isinstance(value, list):
        return [line for each in value for line in _described(each)]
    if not isinstance(value, str):
        return []
    markup = value if "<" in value else html.unescape(value)
    check_html(markup)
    return (
        block_lines(html_blocks(markup)) if re.search(r"</\w|<br", markup) else text_lines(markup)
    )
