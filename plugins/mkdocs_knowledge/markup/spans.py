"""Where a note's source spells out its references: the one place that knows their exact spans.

Each character is looked at a bounded number of times, whatever the input.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from html import unescape
from typing import TypeAlias

from mkdocs_knowledge.markup.document import Reference, Role
from mkdocs_knowledge.markup.links import (
    USELESS_WITHOUT_FILE,
    WIKI_LINK,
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
_BARE = r"""(?:\\.|(?!\]\()[^\s()]|\((?:[^\s()]|\([^\s()]*+\))*+\)| ++(?!["'()]))*+"""
_INLINE = re.compile(rf"\(\s*+(?:{_BRACKETED}|(?P<bare>{_BARE}))(?:\s++{_TITLE})?\s*+\)")
_NAMED = re.compile(r"\[([^\[\]]*+)\]")
_DEFINITION = re.compile(
    rf"^[ \t>]*+(?:(?:[-*+]|\d{{1,9}}[.)]) ++)?(?P<whole>\[(?!\^)(?P<name>[^\[\]\n]++)\]:"
    rf"[ \t]*+(?:\n[ \t]*+)?(?:{_BRACKETED}|(?P<bare>(?!\[\[)\S++))"
    rf"(?:[ \t]*+\n?[ \t]*+{_TITLE})?)[ \t]*+$",
    re.MULTILINE,
)
_PATH = re.compile(r"[/#]|\.\w|^$")
_ATTRIBUTE_LIST = re.compile(r"\{(?::| *+(?:[#.]|[\w-]++=))[^{}\n]*+\}")
_TOKEN = re.compile(
    rf"(?P<wiki>!?{WIKI_LINK})|(?P<opening>!?\[)|(?P<closing>\])|(?P<blank>\n[ \t>]*+(?=\n))"
    r"""|<(?P<element>/?[A-Za-z][\w-]*+)(?:[^<>"']|"[^"<]*+"|'[^'<]*+')*+>|\\[\\\[\]<]"""
)
_ATTRIBUTE = re.compile(r"""\s([\w:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'>]++))""")
_CANDIDATE = re.compile(r"([^\s,]++)[^,]*+")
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
        """The same source, in a text that has more before it."""
        address, *markup = ((start + by, end + by) for start, end in (self.address, *self.markup))
        return LinkSpan(self.form, self.reference, address, tuple(markup))


def find_links(text: str) -> list[LinkSpan]:
    """Each link, embed and definition outside code, math and comments, in the order of the text."""
    return sorted(_Finder(text).find(), key=lambda source: source.start)


def commented_links(text: str) -> Iterator[LinkSpan]:
    """The links within comments, which no page shows, but which an editor follows."""
    for kind, start, end in regions(text):
        if kind in COMMENTS and _MAY_LINK.search(text, start, end):
            content = start + len("%%")
            yield from (s.shifted(content) for s in find_links(text[content:end].rstrip("%")))


def typed_references(text: str) -> Iterator[tuple[int, Reference]]:
    """Each reference into the vault, with its offset."""
    return ((source.start, source.reference) for source in find_links(text) if source.reference)


class _Finder:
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
        position = 0
        while token := _TOKEN.search(self._prose, position):
            position = token.end()
            if definition := self._definitions.get(token.start()):
                position = definition.markup[0][1]
            elif token["closing"] and self._brackets:
                if link := self._link(self._brackets.pop(), token.span()):
                    position = link.markup[-1][1]
                    yield link
            else:
                yield from self._token(token)
        yield from filter(None, [self._anchor])
        for name, definitions in self._named.items():
            form = LinkForm.DEFINITION if name in self._used else LinkForm.UNUSED_DEFINITION
            yield from (replace(source, form=form) for source in definitions)

    def _token(self, token: re.Match[str]) -> Iterator[LinkSpan]:
        match token.lastgroup:
            case "wiki":
                yield self._wiki_link(*token.span())
            case "opening":
                self._brackets.append(token.span())
            case "blank":
                self._brackets.clear()
            case "element":
                yield from self._element(token["element"].lower(), token.span())

    def _wiki_link(self, start: int, end: int) -> LinkSpan:
        typed = self._text[start:end]
        opening = typed.index("[[") + 2
        address = typed[opening:-2].partition("|")[0].removesuffix("\\")
        span = (start + opening, start + opening + len(address))
        return LinkSpan(LinkForm.WIKI, read_wiki_link(typed), span, ((start, end),))

    def _read_definitions(self) -> None:
        if "]:" not in self._prose:
            return
        last_end = -1
        for found in _DEFINITION.finditer(self._prose):
            address, start = _destination(found), found.start()
            # Within a paragraph only Python-Markdown sees a definition, and `[Ann]: hi` is none.
            starts_block = start == last_end + 1 or self._prose.endswith("\n\n", 0, start)
            if starts_block or _PATH.search(self._text[slice(*address)]):
                source = self._source(LinkForm.DEFINITION, Role.LINK, address, found.span("whole"))
                self._definitions[source.start], last_end = source, found.end()
                self._named.setdefault(self._name(*found.span("name")), []).append(source)

    def _link(self, opening: Span, closing: Span) -> LinkSpan | None:
        if inline := _INLINE.match(self._prose, closing[1]):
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
            return self._source(form, Role.MEDIA, address, (opening[0], end))
        return self._source(form, Role.LINK, address, opening, (closing[0], end))

    def _name(self, start: int, end: int) -> str:
        return fold(" ".join(self._text[start:end].split())) if end - start <= _LONGEST_NAME else ""

    def _element(self, element: str, tag: Span) -> Iterator[LinkSpan]:
        if element in ("a", "/a") and (anchor := self._anchor):
            self._anchor = None
            yield replace(anchor, markup=(*anchor.markup, tag)) if element == "/a" else anchor
        attributes = {found[1].lower(): found for found in _ATTRIBUTE.finditer(self._prose, *tag)}
        depends = element in USELESS_WITHOUT_FILE and not {"src", "srcset"} <= attributes.keys()
        for name, attribute in attributes.items():
            for address in self._addresses(element, name, attribute.span(attribute.lastindex or 0)):
                if element == "a":
                    self._anchor = self._source(LinkForm.HTML, Role.LINK, address, tag)
                else:
                    markup = tag if depends else attribute.span()
                    yield self._source(LinkForm.HTML, Role.MEDIA, address, markup)

    def _addresses(self, element: str, attribute: str, value: Span) -> list[Span]:
        if attribute == "srcset":
            return [candidate.span(1) for candidate in _CANDIDATE.finditer(self._prose, *value)]
        is_object = element == "object" and attribute == "data"
        return [value] if is_object or attribute in ("href", "src", "poster") else []

    def _source(self, form: LinkForm, role: Role, address: Span, *markup: Span) -> LinkSpan:
        typed = unescape(_ESCAPE.sub(r"\1", self._text[slice(*address)]))
        reference = None if is_external(typed) else read_address(typed, role)
        return LinkSpan(form, reference, address, markup)


def _destination(found: re.Match[str]) -> Span:
    return found.span("bare" if found["bracketed"] is None else "bracketed")


def prose_only(text: str) -> str:
    """The text with filler for all else, so that every offset stays the same."""
    parts, position = [], 0
    for kind, start, end in regions(text):
        parts += [text[position:start], ("\n" if kind is RegionKind.FENCE else "_") * (end - start)]
        position = end
    return "".join(parts) + text[position:]
