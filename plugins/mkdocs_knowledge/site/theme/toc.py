"""A page's table of contents: MkDocs' objects, and Material's markup for them."""

from collections.abc import Iterable, Sequence
from html import escape

from mkdocs.structure.toc import AnchorLink, TableOfContents

from mkdocs_knowledge.markup.document import Heading

_CONTENTS = (
    '<label class="md-nav__title" for="__toc"><span class="md-nav__icon md-icon"></span>{}</label>'
    '<ul class="md-nav__list" data-md-component="toc" data-md-scrollfix>\n{}</ul>'
)
_ENTRY = (
    '<li class="md-nav__item"><a href="{}" class="md-nav__link">'
    '<span class="md-ellipsis">{}</span></a>{}</li>\n'
)
_NESTED = '<nav class="md-nav" aria-label="{}"><ul class="md-nav__list">\n{}</ul></nav>'


def table_of_contents(headings: Sequence[Heading]) -> TableOfContents:
    root = AnchorLink("", "", 0)
    open_entries = [root]
    for heading in headings:
        if heading.label is None:
            continue
        while open_entries[-1].level >= heading.level:
            open_entries.pop()
        entry = AnchorLink(escape(heading.label), escape(heading.anchor), heading.level)
        open_entries[-1].children.append(entry)
        open_entries.append(entry)
    return TableOfContents(root.children)


def toc_html(links: Iterable[AnchorLink], title: str) -> str:
    """What Material's template gives, in a tenth of the time. The page's title is no entry."""
    entries = list(links)
    if entries and entries[0].level == 1:
        entries = entries[0].children
    inside = _CONTENTS.format(title, _entries(entries)) if entries else ""
    return f'<nav class="md-nav md-nav--secondary" aria-label="{escape(title)}">{inside}</nav>'


def _entries(links: Iterable[AnchorLink]) -> str:
    return "".join([_ENTRY.format(link.url, link.title, _nested(link)) for link in links])


def _nested(link: AnchorLink) -> str:
    label = link.title.replace('"', "&quot;")
    return _NESTED.format(label, _entries(link.children)) if link.children else ""
