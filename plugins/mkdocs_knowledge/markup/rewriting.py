"""Changes the references in a note's source, and no other byte."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import quote, unquote

from mkdocs_knowledge.markup.document import Reference, Role
from mkdocs_knowledge.markup.links import WIKI_LINK, read_wiki_link
from mkdocs_knowledge.markup.regions import line_prefix
from mkdocs_knowledge.markup.spans import LinkForm, LinkSpan, find_links
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.text.escaping import as_markdown, at_line_start, block_escapes

_WIKI_LINK = re.compile(rf"!?{WIKI_LINK}")
_WIKI_TARGET = re.compile(r"(!?\[\[\s*)([^#|]*?(?:#(?=\s*(?:\\?\||\]\]$)))?)\s*(?:#|\\?\||\]\]$)")
_LOCATION = re.compile(r"(?:&#|[^#?])*")
_AWKWARD_IN_ADDRESS = re.compile(r"""[^\w\s/.~!+@=&;\x80-\U0010ffff-]|&(?=\w+;)|[^\S ]""")


def unlink(text: str, is_missing: Callable[[Reference], bool]) -> str:
    """Reduce each missing reference to what the site shows: a link's label, and else nothing."""
    missing = (s for s in find_links(text) if s.reference and is_missing(s.reference))
    return apply_edits(text, (edit for source in missing for edit in _unlinking(text, source)))


def drop_unused_definitions(text: str) -> str:
    """Remove the link definitions that no link uses, such as `[//]: # (a comment)`."""
    if "]:" not in text:
        return text
    unused = (source for source in find_links(text) if source.form is LinkForm.UNUSED_DEFINITION)
    return apply_edits(text, (Edit(*source.markup[0]) for source in unused))


def retarget_wiki_link(typed: str, name: str) -> str | None:
    """The same link to another name, or None if no wiki-link can hold that name."""
    if not (found := _WIKI_TARGET.match(typed)):
        return None
    link = typed[: found.start(2)] + name + typed[found.end(2) :]
    is_intact = _WIKI_LINK.fullmatch(link) and read_wiki_link(link).target == name
    return link if is_intact and "%%" not in name else None


def with_label(link: str, label: str, *, in_table: bool) -> str:
    """A wiki-link that shows these words, unless it has a label of its own."""
    address, bar, own = link[:-2].partition("|")
    if own.strip():
        return link
    return address + (bar or ("\\|" if in_table else "|")) + label + "]]"


def retarget_address(typed: str, path: str, *, spaces: bool) -> str:
    """The same address with another path. The segments that stay are spelt as they were."""
    location = next(_LOCATION.finditer(typed))[0]
    spellings = {unquote(segment): segment for segment in location.split("/")}
    is_escaped = location.isascii() and not unquote(location).isascii()

    def spell(segment: str) -> str:
        if is_escaped:
            return quote(segment)
        segment = _AWKWARD_IN_ADDRESS.sub(lambda found: quote(found[0]), segment)
        return segment if spaces and "%20" not in location else segment.replace(" ", "%20")

    segments = (spellings.get(segment) or spell(segment) for segment in path.split("/"))
    return "/".join(segments) + typed[len(location) :]


def _unlinking(text: str, source: LinkSpan) -> Iterator[Edit]:
    reference = source.reference
    if source.form is LinkForm.WIKI and reference and reference.role is Role.LINK:
        label = as_markdown(reference.label)
        if line_prefix(text, source.start) is not None:
            label = at_line_start(label)
        yield Edit(*source.markup[0], label)
        return
    yield from (Edit(*span) for span in source.markup)
    if len(source.markup) > 1 and source.form is not LinkForm.HTML:
        label_start = source.markup[0][1]
        if text[label_start] == "#" or line_prefix(text, source.start) is not None:
            yield from block_escapes(text, label_start)
