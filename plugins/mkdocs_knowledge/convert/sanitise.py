"""Makes imported Markdown harmless: the one place through which all of it passes.

The text is parsed and written anew. Its structure is kept and its words are escaped, so only the
markup that this module writes is markup: nothing needs to be recognised as dangerous.
"""

import re
from collections.abc import Callable, Set
from dataclasses import dataclass, field
from html import unescape
from typing import Any
from urllib.parse import unquote

import pyromark

from mkdocs_knowledge.convert.items import ATTACHMENT_SCHEME, ITEM_SCHEME
from mkdocs_knowledge.markup.document import PLACEHOLDER
from mkdocs_knowledge.markup.links import IMAGES
from mkdocs_knowledge.markup.regions import RegionKind, regions
from mkdocs_knowledge.paths import name_of, suffix
from mkdocs_knowledge.text.cleaning import inert_url, printable
from mkdocs_knowledge.text.escaping import (
    HARD_BREAK,
    code_block,
    code_span,
    inline_text,
    paragraph_text,
    quoted,
)

Resolve = Callable[[str, str], str | None]
"""From a scheme and a name to a wiki-link's target, if there is one."""

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_TASKLISTS
)
_DEEPEST = 60
_INLINE = frozenset(
    "Text Code InlineHtml SoftBreak HardBreak Emphasis Strong Link Image FootnoteReference "
    "TaskListMarker".split()
)
_PLAIN_TAG = re.compile(r"</?(?:br|su[bp]|u|kbd|mark|strong|em|del) ?/?>", re.IGNORECASE)
_FOREIGN_ELEMENT = re.compile(
    r"<(?!/|(?:p|h[1-6r]|[uo]l|li|blockquote|pre|code|em|strong|del|mark|u|kbd|su[bp]|br|table"
    rf'|thead|tbody|t[rhd])(?: ?/)?>|a href="(?:https?:|mailto:|tel:|{PLACEHOLDER}|#)'
    rf'|img src="{PLACEHOLDER}|ol start="|code class="language-|t[hd] style="text-align'
    r'|(?:div|sup) class="footnote-)',
    re.IGNORECASE,
)
_OUTSIDE = re.compile(r"(?:https?://|mailto:|tel:)", re.IGNORECASE)
_CALLOUT = re.compile(r"\A\\\[!([A-Za-z-]+)\\\]")
_NOT_IN_A_LABEL = re.compile(r"[\[\]|<>`$%\\{}]")
_SPACED_BAR = re.compile(r"(?<= )\|")
_ALIGNMENTS = {"Left": ":--", "Center": ":-:", "Right": "--:"}


@dataclass(slots=True)
class _Node:
    kind: str
    value: Any = None
    children: list["_Node"] = field(default_factory=list)

    def words(self) -> str:
        own = self.value if self.kind in ("Text", "Code", "Html", "InlineHtml") else ""
        is_break = self.kind.endswith("Break")
        return " " if is_break else own + "".join(child.words() for child in self.children)


def sanitise_markdown(markdown: str, resolve: Resolve = lambda *_: None) -> str:
    """Return untrusted Markdown with its structure, and without any active markup."""
    text = printable(re.sub(r"\r\n?|[\v\f\x85\u2028\u2029]", "\n", markdown))
    if tree := _parse(text):
        writer = _Writer(resolve)
        if is_inert(written := writer.blocks(tree.children), writer.targets):
            return written
    return code_block(text, "")


def _parse(text: str) -> _Node | None:
    """Return the syntax tree, or None if it is nested too deeply."""
    open_nodes = [_Node("Document")]
    for event in pyromark.events(text, options=_OPTIONS, merge_text=True):
        kind, value = _tagged(event)
        if kind == "End":
            open_nodes.pop()
            continue
        node = _Node(*_tagged(value)) if kind == "Start" else _Node(kind, value)
        open_nodes[-1].children.append(node)
        if kind == "Start":
            open_nodes.append(node)
        if len(open_nodes) > _DEEPEST:
            return None
    return open_nodes[0]


def _tagged(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def is_inert(written: str, targets: Set[str]) -> bool:
    """Whether the site's own engine finds no active markup, and no links but to `targets`."""
    from mkdocs_knowledge.markup.engines import ObsidianEngine  # A rerun has nothing to render.

    if any(region.kind not in (RegionKind.CODE, RegionKind.FENCE) for region in regions(written)):
        return False
    rendered = ObsidianEngine(trust_html=True).render(written)
    if any(reference.target not in targets for reference in rendered.masker.references):
        return False
    hides_text = rendered.html.count("%%") < unescape(written).replace("\\%", "%").count("%%")
    return not hides_text and not _FOREIGN_ELEMENT.search(rendered.html)


class _Writer:
    """Writes a syntax tree as Markdown, and collects the targets of its wiki-links."""

    def __init__(self, resolve: Resolve) -> None:
        self.targets: set[str] = set()
        self._resolve = resolve
        self._footnotes: dict[str, int] = {}
        self._bar = "|"

    def blocks(self, nodes: list[_Node]) -> str:
        """Write sibling nodes. A tight list's item holds its text without a paragraph around it."""
        grouped: list[_Node] = []
        for node in nodes:
            if node.kind not in _INLINE:
                grouped.append(node)
            elif grouped and grouped[-1].kind == "Tight":
                grouped[-1].children.append(node)
            else:
                grouped.append(_Node("Tight", children=[node]))
        is_tight = [node.kind for node in grouped] == ["Tight", "List"]
        gap = "\n" if is_tight and grouped[1].value in (None, 1) else "\n\n"
        return gap.join(filter(None, map(self._block, grouped)))

    def _block(self, node: _Node) -> str:
        match node.kind:
            case "Heading":
                return f"{'#' * int(node.value['level'][1])} {self._line(node)}".rstrip()
            case "BlockQuote":
                return quoted(_CALLOUT.sub(r"[!\1]", self.blocks(node.children)))
            case "CodeBlock":
                return code_block(node.words(), _tagged(node.value)[1] or "")
            case "HtmlBlock":
                return code_block(node.words(), "html")
            case "List":
                return self._list(node)
            case "Table":
                return self._table(node)
            case "FootnoteDefinition":
                # On the line of its name, a fence is not known for one.
                opens_with_text = all(first.kind == "Paragraph" for first in node.children[:1])
                text = "\n\n" * (not opens_with_text) + self.blocks(node.children)
                return _indented(text, f"{self._footnote(node.value)}: ", "    ")
            case "Rule":
                return "***"  # Hyphens could open frontmatter.
        return paragraph_text(self._inlines(node.children))

    def _list(self, node: _Node) -> str:
        items = []
        for number, item in enumerate(node.children, node.value or 0):
            marker = "- " if node.value is None else f"{number}. "
            items.append(_indented(self.blocks(item.children), marker, " " * len(marker)))
        is_loose = any(c.kind == "Paragraph" for item in node.children for c in item.children)
        return ("\n\n" if is_loose else "\n").join(items)

    def _table(self, node: _Node) -> str:
        self._bar = "\\|"
        rows = [[self._line(cell) for cell in row.children] for row in node.children]
        self._bar = "|"
        rows.insert(1, [_ALIGNMENTS.get(alignment, "---") for alignment in node.value])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _line(self, node: _Node) -> str:
        return self._inlines(node.children).replace(HARD_BREAK, " ").replace("\n", " ")

    def _inlines(self, nodes: list[_Node]) -> str:
        parts = [""]
        for part in filter(None, map(self._inline, nodes)):
            # Together, these would make an address, a definition or an image.
            if parts[-1].endswith("]") and part[0] in "(:":
                parts.append("\\")
            elif parts[-1].endswith("!") and part[0] == "[":
                parts[-1] = f"{parts[-1][:-1]}\\!"
            parts.append(part)
        return "".join(parts)

    def _inline(self, node: _Node) -> str:
        match node.kind:
            case "Code":
                return code_span(node.value).replace("|", self._bar)
            case "SoftBreak" | "HardBreak":
                return "\n" if node.kind == "SoftBreak" else HARD_BREAK
            case "Emphasis" | "Strong":
                stars = "*" if node.kind == "Emphasis" else "**"
                return f"{stars}{self._inlines(node.children)}{stars}"
            case "Link" | "Image":
                return self._link(node)
            case "FootnoteReference":
                return self._footnote(node.value)
            case "TaskListMarker":
                return "[x] " if node.value else "[ ] "
            case "InlineHtml" if _PLAIN_TAG.fullmatch(node.value):
                return str(node.value)
        return self._words(node.words())

    def _words(self, words: str) -> str:
        return _SPACED_BAR.sub(lambda _: self._bar, inline_text(words))

    def _link(self, node: _Node) -> str:
        """Write a link or an image. A remote image becomes a link, so that it is not loaded."""
        address, label = node.value["dest_url"], " ".join(node.words().split())
        address = f"mailto:{address}" if node.value["link_type"] == "Email" else address
        if address.startswith((ATTACHMENT_SCHEME, ITEM_SCHEME)):
            if [c.value["dest_url"] for c in node.children if _is_own_image(c)] == [address]:
                return self._wiki_link(address, label, is_image=True)
            return self._wiki_link(address, label, is_image=node.kind == "Image")
        pictures = "".join(self._link(c) for c in node.children if _is_own_image(c))
        if _OUTSIDE.match(address) and label == address == inert_url(address):
            return f"{pictures}<{address}>"
        if _OUTSIDE.match(address):
            label = label or (name_of(address.partition("?")[0]) if node.kind == "Image" else "")
            shown = inline_text(label or address, links=False)
            return f"{pictures}[{shown}]({inert_url(address)})"
        is_telling = address and not address.lower().startswith(("#", "data:", "javascript:"))
        return pictures + self._words(f"{label} ({address})".lstrip() if is_telling else label)

    def _wiki_link(self, address: str, label: str, *, is_image: bool) -> str:
        scheme, _, name = address.partition(":")
        name = unquote(name)
        if not (target := self._resolve(f"{scheme}:", name)):
            return self._words(label or name)
        self.targets.add(target.partition("#")[0].strip())
        shown = " ".join(_NOT_IN_A_LABEL.sub(" ", label).split())
        embeds = is_image and address.startswith(ATTACHMENT_SCHEME) and suffix(target) in IMAGES
        return f"{'!' * embeds}[[{target}{self._bar if shown else ''}{shown}]]"

    def _footnote(self, name: str) -> str:
        return f"[^{self._footnotes.setdefault(name.casefold(), len(self._footnotes) + 1)}]"


def _is_own_image(node: _Node) -> bool:
    return node.kind == "Image" and node.value["dest_url"].startswith(ATTACHMENT_SCHEME)


def _indented(text: str, first: str, later: str) -> str:
    margins = ((later if number else first, line) for number, line in enumerate(text.split("\n")))
    return "\n".join(margin + line if line else margin.rstrip() for margin, line in margins)
