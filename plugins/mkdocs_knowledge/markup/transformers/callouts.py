"""`> [!type] Title` becomes one of Material's admonitions."""

import re
from html import escape, unescape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mkdocs_knowledge.extensions import Transformer
from mkdocs_knowledge.markup.tree import NoteTree, element, neighbour

MARK = r"\[!([^\[\]|<\n]++)(?:\|([^\[\]\n]*+))?\]([+-]?)"

_STARTS_CALLOUT = re.compile(rf"\s*{MARK}")
_OPENING = re.compile(rf"\s*{MARK}:?[ \t]*(?:#{{1,6}} )?(.*?)(?:<br>\n?|\n|\Z)(.*)", re.DOTALL)
_STYLES = {
    "abstract": ("summary", "tldr"),
    "bug": (),
    "danger": ("error",),
    "example": (),
    "failure": ("fail", "missing"),
    "info": ("todo",),
    "question": ("help", "faq"),
    "quote": ("cite",),
    "success": ("check", "done"),
    "tip": ("hint", "important"),
    "warning": ("caution", "attention"),
}
_STYLE_OF = {name: style for style, others in _STYLES.items() for name in (style, *others)}


def _transform(note: NoteTree) -> None:
    tree = note.html
    # Backwards, so that a callout takes only what no later one has taken: Python-Markdown
    # joins quotes that stand a blank line apart.
    for paragraph in reversed(tree.css("blockquote > p")):
        first, quote = paragraph.first_child, paragraph.parent
        starts_callout = first and _STARTS_CALLOUT.match(first.text_content or "")
        if quote and starts_callout and (opening := _OPENING.match(paragraph.inner_html or "")):
            _convert(tree, quote, paragraph, opening)


def _convert(
    tree: LexborHTMLParser, quote: LexborNode, paragraph: LexborNode, opening: re.Match[str]
) -> None:
    name, metadata, fold, title, rest = opening.groups()
    name = unescape(name).strip().lower()
    style = _STYLE_OF.get(name, "note")
    if fold:
        callout = element(tree, "details", class_=style, data_callout=name)
        heading = element(tree, "summary")
    else:
        callout = element(tree, "div", class_=f"admonition {style}", data_callout=name)
        heading = element(tree, "p", class_="admonition-title")
    if metadata:
        callout.attrs["data-callout-metadata"] = unescape(metadata).strip()
    if fold == "+":
        callout.attrs["open"] = ""
    heading.inner_html = title.strip() or escape(name.capitalize())
    callout.insert_child(heading, move=True)
    is_whole_quote = not neighbour(paragraph, "prev")
    node: LexborNode | None = paragraph
    while node:
        following = node.next
        callout.insert_child(node, move=True)
        node = following
    if rest.strip():
        paragraph.inner_html = rest
    else:
        if paragraph.id:
            callout.attrs["id"] = paragraph.id
        paragraph.decompose()
    quote.insert_after(callout, move=True)
    if is_whole_quote:
        if quote.id:
            callout.attrs["id"] = quote.id
        quote.decompose()


transformer = Transformer(_transform, re.compile(r"\[!"), order=120)
