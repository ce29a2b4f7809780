"""Finds the links in a note's source, with their exact spans.

Wiki-links are found with the pattern that renders them. Markdown and HTML links are rendered by an
engine that gives no positions, so this finds what either engine would take for one. Each character
is looked at a bounded number of times, whatever the input.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from html import unescape
from typing import TypeAlias

from mkdocs_knowledge.markup.comments import strip_comments
from mkdocs_knowledge.markup.document import Reference, Role
from mkdocs_knowledge.markup.inline import INLINE, SPACED_PATH
from mkdocs_knowledge.markup.links import (
    USELESS_WITHOUT_FILE,
    is_external,
    read_address,
    read_wiki_link,
)
from mkdocs_knowledge.markup.regions import COMMENTS, RegionKind, regions
from mkdocs_knowledge.paths import fold

Span: TypeAlias = tuple[int, int]

_LONGEST_NAME = 999  # CommonMark's limit for the name of a definition.
_TITLE = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\([^()]*+\))"""
_BRACKETED = r"<(?P<bracketed>[^<>\n]*+)>"
# Python-Markdown allows spaces in an address, and Obsidian's users type them.
_SPACES = r""" ++(?!["')]|\([^()]*+\)\s*+\))"""
_BARE = rf"(?:\\.|(?!\]\()[^\s()]|\((?:[^\n()]|\([^\n()]*+\))*+\)|{_SPACES})*+"
_GAP = r"(?:\n[ \t>]*+|\s)"  # In a quote, the next line starts with its mark.
_DESTINATION = re.compile(
    rf"\({_GAP}*+(?:{_BRACKETED}|(?P<bare>{_BARE}))(?:{_GAP}++{_TITLE})?{_GAP}*+\)"
)
_NAMED = re.compile(r"\[([^\[\]]*+)\]")
_DEFINITION = re.compile(
    rf"^[ \t>]*+(?:(?:[-*+]|\d{{1,9}}[.)]) ++)?(?P<whole>\[(?!\^)(?P<name>[^\[\]\n]++)\]:"
    rf"[ \t]*+(?:\n[ \t>]*+)?(?:{_BRACKETED}|(?P<bare>(?!\[\[)\S++))"
    rf"(?:[ \t]*+\n?[ \t]*+{_TITLE})?)[ \t]*+$",
    re.MULTILINE,
)
_PATH = re.compile(r"[/#]|\.\w|^$")
_ATTRIBUTE_LIST = re.compile(r"\{(?::| *+(?:[#.]|[\w-]++=))[^{}\n]*+\}")
_TOKEN = re.compile(
    r"(?P<opening>!?\[)|(?P<closing>\])|(?P<blank>\n[ \t>]*+(?=\n))"
    r"""|<(?P<element>/?[A-Za-z][\w-]*+)(?:[^<>"']|"[^"<]*+"|'[^'<]*+')*+>|\\[\\\[\]<!]"""
)
_ATTRIBUTE = re.compile(r"""\s([\w:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'>]++))""")
_CANDIDATE = re.compile(r"([^\s,]++)[^,]*+")
_QUOTED = re.compile(r"""(?:"[^"]*+"|'[^']*+')""")
_NAME_GAP = re.compile(f"{_GAP}++")
_MAY_LINK = re.compile(r"[\[=]")
_ESCAPE = re.compile(r"\\([^\w\s])")


class LinkForm(Enum):
    WIKI = auto()
    INLINE = auto()
    NAMED = auto()
    """`[label][name]` or `[name]`, whose address stands in a definition."""
    DEFINITION = auto()
    UNUSED_DEFINITION = auto()
    """No page shows one, so people also write comments this way."""
    HTML = auto()


@dataclass(frozen=True, slots=True)
class LinkSpan:
    """A link, an embed or a definition, and where its parts are in a text."""

    form: LinkForm
    reference: Reference | None
    """None for an address outside the vault."""
    address: Span
    """The target with its fragment, as it is typed."""
    markup: tuple[Span, ...]
    """All of it but the label of a Markdown or HTML link, which lies between two spans."""

    @property
    def start(self) -> int:
        return self.markup[0][0]

    def shifted(self, by: int) -> "LinkSpan":
        """Return this link with all its offsets increased."""
        address, *markup = ((start + by, end + by) for start, end in (self.address, *self.markup))
        return LinkSpan(self.form, self.reference, address, tuple(markup))


def find_links(text: str) -> list[LinkSpan]:
    """Return each link, embed and definition outside code, math and comments, in order."""
    return sorted(_Scanner(text).find(), key=lambda link: link.start)


def commented_links(text: str) -> Iterator[LinkSpan]:
    """Yield the links within comments, which no page shows, but which an editor follows."""
    for kind, start, end in regions(text):
        if kind in COMMENTS and _MAY_LINK.search(text, start, end):
            content = start + len("%%")
            yield from (s.shifted(content) for s in find_links(text[content:end].rstrip("%")))


def typed_references(text: str) -> Iterator[tuple[int, Reference]]:
    """Yield each reference into the vault, with its offset."""
    return ((link.start, link.reference) for link in find_links(text) if link.reference)


class LineIndex:
    """Converts offsets in a text to lines and columns."""

    def __init__(self, text: str) -> None:
        self.starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def locate(self, offset: int) -> tuple[int, int]:
        """Return the line and the column, both from 1."""
        line = bisect_right(self.starts, offset)
        return line, offset - self.starts[line - 1] + 1


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text, self._prose = text, prose_only(text)
        self._definitions: dict[int, LinkSpan] = {}
        """By where they start."""
        self._named: dict[str, list[LinkSpan]] = {}
        """Where a name is defined twice, one engine takes the first and the other the last."""
        self._used: set[str] = set()
        self._brackets: list[Span] = []
        self._anchor: LinkSpan | None = None
        """An `<a>` that waits for its end."""

    def find(self) -> Iterator[LinkSpan]:
        self._read_definitions()
        wiki_links = _wiki_links(self._prose)
        position = 0
        while token := _TOKEN.search(self._prose, position):
            position = token.end()
            if definition := self._definitions.get(token.start()):
                position = definition.markup[0][1]
            elif token.start() in wiki_links:
                position = wiki_links[token.start()]
                yield self._wiki_link(token.start(), position)
            elif token["opening"]:
                self._brackets.append(token.span())
            elif token["closing"] and self._brackets:
                if link := self._link(self._brackets.pop(), token.span()):
                    position = link.markup[-1][1]
                    yield link
            elif token["blank"]:
                self._brackets.clear()
            elif token["element"]:
                yield from self._element(token["element"].lower(), token.span())
                if "[" in token[0] and "[" in _QUOTED.sub("", token[0]):
                    position = token.end("element")  # `a<b, [c](d) and e>f` may be no tag.
        yield from filter(None, [self._anchor])
        yield from self._all_definitions()

    def _all_definitions(self) -> Iterator[LinkSpan]:
        for name, definitions in self._named.items():
            form = LinkForm.DEFINITION if name in self._used else LinkForm.UNUSED_DEFINITION
            yield from (replace(link, form=form) for link in definitions)

    def _wiki_link(self, start: int, end: int) -> LinkSpan:
        typed = self._prose[start:end]
        opening = typed.index("[[") + 2
        address = typed[opening:-2].partition("|")[0].removesuffix("\\")
        span = (start + opening, start + opening + len(address))
        reference = read_wiki_link(self._visible(start, end))
        return LinkSpan(LinkForm.WIKI, reference, span, ((start, end),))

    def _read_definitions(self) -> None:
        if "]:" not in self._prose:
            return
        last_end = -1
        for found in _DEFINITION.finditer(self._prose):
            address, start = _destination(found), found.start()
            # Within a paragraph only Python-Markdown sees a definition, and `[Ann]: hi` is none.
            starts_block = start == last_end + 1 or self._prose.endswith("\n\n", 0, start)
            if starts_block or _PATH.search(self._text[slice(*address)]):
                link = self._span(LinkForm.DEFINITION, Role.LINK, address, found.span("whole"))
                self._definitions[link.start], last_end = link, found.end()
                self._named.setdefault(self._name(*found.span("name")), []).append(link)

    def _link(self, opening: Span, closing: Span) -> LinkSpan | None:
        if end := _spaced_path_end(self._prose, closing[0]):
            form, address = LinkForm.INLINE, (closing[1] + 1, end - 1)
        elif inline := _DESTINATION.match(self._prose, closing[1]):
            form, address, end = LinkForm.INLINE, _destination(inline), inline.end()
        else:
            named = _NAMED.match(self._prose, closing[1]) if self._named else None
            name = self._name(*(named.span(1) if named and named[1] else (opening[1], closing[0])))
            if name not in self._named:
                return None
            self._used.add(name)
            form, address = LinkForm.NAMED, self._named[name][0].address
            end = named.end() if named else closing[1]
        if attributes := _ATTRIBUTE_LIST.match(self._prose, end):
            end = attributes.end()
        if self._prose[opening[0]] == "!":
            return self._span(form, Role.MEDIA, address, (opening[0], end))
        return self._span(form, Role.LINK, address, opening, (closing[0], end))

    def _name(self, start: int, end: int) -> str:
        if end - start > _LONGEST_NAME:
            return ""
        return fold(_NAME_GAP.sub(" ", self._visible(start, end)).strip())

    def _visible(self, start: int, end: int) -> str:
        """Return a part of the text as it is rendered: without its comments."""
        return strip_comments(self._text[start:end]).text

    def _element(self, element: str, tag: Span) -> Iterator[LinkSpan]:
        if element in ("a", "/a") and (anchor := self._anchor):
            self._anchor = None
            yield replace(anchor, markup=(*anchor.markup, tag)) if element == "/a" else anchor
        attributes = {found[1].lower(): found for found in _ATTRIBUTE.finditer(self._prose, *tag)}
        depends = element in USELESS_WITHOUT_FILE and not {"src", "srcset"} <= attributes.keys()
        for name, attribute in attributes.items():
            for address in self._addresses(element, name, attribute.span(attribute.lastindex or 0)):
                if element == "a":
                    self._anchor = self._span(LinkForm.HTML, Role.LINK, address, tag)
                else:
                    markup = tag if depends else attribute.span()
                    yield self._span(LinkForm.HTML, Role.MEDIA, address, markup)

    def _addresses(self, element: str, attribute: str, value: Span) -> list[Span]:
        if attribute == "srcset":
            return [candidate.span(1) for candidate in _CANDIDATE.finditer(self._prose, *value)]
        is_object = element == "object" and attribute == "data"
        return [value] if is_object or attribute in ("href", "src", "poster") else []

    def _span(self, form: LinkForm, role: Role, address: Span, *markup: Span) -> LinkSpan:
        typed = unescape(_ESCAPE.sub(r"\1", self._visible(*address)))
        reference = None if is_external(typed) else read_address(typed, role)
        return LinkSpan(form, reference, address, markup)


def _wiki_links(prose: str) -> dict[int, int]:
    """Return where each wiki-link and embed ends, by where it starts."""
    tokens = INLINE.finditer(prose) if "[[" in prose else ()
    return dict(token.span() for token in tokens if token.lastgroup in ("link", "embed"))


def _spaced_path_end(prose: str, bracket: int) -> int:
    """Return the end of a `](path with spaces)` that masking makes an address of, or zero."""
    token = INLINE.match(prose, bracket)
    return token.end() if token and SPACED_PATH.fullmatch(token[0]) else 0


def _destination(found: re.Match[str]) -> Span:
    return found.span("bare" if found["bracketed"] is None else "bracketed")


def prose_only(text: str) -> str:
    """Return the text with filler in place of code, math and comments. Offsets stay the same."""
    parts, position = [], 0
    for kind, start, end in regions(text):
        parts += [text[position:start], ("\n" if kind is RegionKind.FENCE else "_") * (end - start)]
        position = end
    return "".join(parts) + text[position:]
