"""One note's Markdown to a document."""

import re
from collections.abc import Collection
from dataclasses import replace
from html import escape

from selectolax.lexbor import LexborHTMLParser

from mkdocs_knowledge.extensions import transformers
from mkdocs_knowledge.markup import addresses, headings
from mkdocs_knowledge.markup.comments import strip_comments
from mkdocs_knowledge.markup.document import Anchor, Document, References, Role
from mkdocs_knowledge.markup.engines import Engine
from mkdocs_knowledge.markup.nesting import TooDeepError, check_markdown
from mkdocs_knowledge.markup.parts import to_parts
from mkdocs_knowledge.markup.plaintext import read_prose
from mkdocs_knowledge.markup.rewriting import drop_unused_definitions, unlink
from mkdocs_knowledge.markup.tree import NoteTree
from mkdocs_knowledge.paths import fold

_CONTROL_CHARACTERS = bytes([*range(0x09), *range(0x0E, 0x20)])
_HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
_NOT_SEARCHED = "data-search-exclude"
_EMPTY_PARAGRAPH = re.compile(r"<p>\s*</p>")


def parse(text: str, engine: Engine, title: str = "", optional: Collection[str] = ()) -> Document:
    """Parse a note's Markdown. It is a pure function.

    `title` is the frontmatter's: a heading that repeats it stays the page's `h1`. `optional` names
    the transformers that apply to only some notes, and do to this one.
    """
    try:
        check_markdown(text)
        return _finish(text, engine, title, optional)
    except TooDeepError as error:
        return _as_plain_text(text, str(error))
    except RecursionError:
        return _as_plain_text(text, "is nested too deeply for Python-Markdown")


def read_html(html: str) -> Document:
    """Find the headings, links and text of a page that a plugin has made or changed."""
    tree, references = LexborHTMLParser(f"<body>{html}"), References()
    ids = _ids_in(tree)
    outline = headings.read_outline(tree, {})
    addresses.apply(tree, references, ids, {})
    return _document((tree.body and tree.body.inner_html) or "", outline, references, ids)


def _ids_in(tree: LexborHTMLParser) -> set[str]:
    return {node.id or node.attrs.sget("name") for node in tree.css("[id], a[name]")}


def _finish(text: str, engine: Engine, title: str, optional: Collection[str]) -> Document:
    rendered = engine.render(text)
    tree = LexborHTMLParser(f"<body>{rendered.html}")
    note = NoteTree(tree, text)
    for name, transformer in transformers().items():
        note.setting = engine.transformer_settings.get(name)
        applies = not transformer.applies_to or name in optional
        applies = applies and (not transformer.configure or note.setting is not None)
        if applies and (not transformer.trigger or transformer.trigger.search(rendered.html)):
            transformer.transform(note)
    ids = _ids_in(tree)
    if rendered.contents is None:
        outline = headings.apply(tree, title, ids, engine.slugify)
    else:
        outline = headings.read_outline(tree, rendered.contents)
    references = rendered.masker.references
    addresses.apply(tree, references, ids, rendered.addresses)
    html = _EMPTY_PARAGRAPH.sub("", (tree.body and tree.body.inner_html) or "")
    document = _document(html, outline, references, ids)
    if note.anchors:
        named = {fold(name): Anchor(anchor) for name, anchor in note.anchors.items()}
        document = replace(document, anchors={**document.anchors, **named})
    if not (note.standalone_sections or note.sorts_by_date):
        return document
    sections = frozenset(note.standalone_sections)
    return replace(document, standalone_sections=sections, sorts_by_date=note.sorts_by_date)


def _searchable(html: str) -> str:
    """Drop what Material's attribute keeps out of the search: a block, or a heading's section."""
    tree = LexborHTMLParser(f"<body>{html}")
    while node := tree.css_first(f"[{_NOT_SEARCHED}]"):
        while node.tag in _HEADINGS and (following := node.next) and following.tag not in _HEADINGS:
            following.decompose()
        node.decompose()
    return (tree.body and tree.body.inner_html) or ""


def _as_plain_text(text: str, fault: str) -> Document:
    """Links are reduced to their labels, because any of them may name a private note."""
    text = unlink(drop_unused_definitions(strip_comments(text).text), lambda _: True)
    html = f"<pre><code>{escape(text)}</code></pre>"
    return _document(html, headings.HeadingOutline("", ()), References(), set(), fault)


def _document(
    html: str,
    outline: headings.HeadingOutline,
    references: References,
    ids: set[str],
    fault: str = "",
) -> Document:
    html = html.encode().translate(None, _CONTROL_CHARACTERS).decode()
    prose = read_prose(html)
    searched = read_prose(_searchable(html)) if _NOT_SEARCHED in html else prose
    mentions = [mention for mention in prose.mentions if mention.reference < len(references)]
    used = [references[mention.reference] for mention in mentions]
    anchors = sorted(map(Anchor, filter(None, ids)))
    folded = {fold(anchor): anchor for anchor in anchors}
    return Document(
        parts=to_parts(html),
        title=outline.title,
        references=tuple(references),
        headings=outline.headings,
        anchors=folded | {anchor: anchor for anchor in anchors},
        mentions=tuple(mentions),
        passages=searched.passages,
        summary=prose.summary,
        tags=tuple(reference.target for reference in used if reference.role is Role.TAG),
        fault=fault,
        has_several_titles=outline.has_several_titles,
    )
