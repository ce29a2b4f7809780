"""Turns a note's queries into slots, and marks its inline fields up."""

import re
from contextlib import suppress
from html import escape

from selectolax.lexbor import LexborNode

from mkdocs_knowledge.markup.fields import InlineField, bracketed_fields, code_blocks
from mkdocs_knowledge.markup.tree import NoteTree, element
from mkdocs_knowledge.query.blocks import Block, fenced, inline
from mkdocs_knowledge.query.settings import DATAVIEW, QuerySettings
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.text.i18n import Labels

_NOT_PROSE = re.compile(r"<(code|pre|script|style|textarea)\b.*?</\1>|<[^<>]*+>", re.DOTALL)
_BLOCK_TAG = re.compile(r"</?(?:p|li|[uo]l|t[dh]|h\d|div|blockquote|pre|summary)\b")
_FIELD = '<span class="knowledge-field{}"><span>{}</span> <span>{}</span></span>'


def add_slots(note: NoteTree) -> None:
    settings: QuerySettings = note.setting
    for number, code in enumerate(note.html.css("code")):
        if not (parent := code.parent) or "math" in parent.attrs.sget("class").split():
            continue
        if parent.tag != "pre":
            if block := inline(code.text(), settings):
                code.replace_with(note.slot("query", [*block, number]))
        elif block := fenced(_language(code, note), code.text(), settings):
            is_framed = parent.parent and "highlight" in parent.parent.attrs.sget("class")
            _put(note, parent.parent if parent.parent and is_framed else parent, block, number)


def _language(code: LexborNode, note: NoteTree) -> str:
    """Python-Markdown's highlighters drop a block's language, which its source still tells."""
    name = code.attrs.sget("class").partition(" ")[0].removeprefix("language-")
    if name or not (code.parent and code.parent.css_first("span")):
        return name
    words = code.text().split()
    same = (each for each in code_blocks(note.markdown) if each.source.split() == words)
    return next((each.language or "" for each in same), "")


def _put(note: NoteTree, code: LexborNode, block: Block, number: int) -> None:
    """The slot gets a block of its own, which a block id can name."""
    frame = element(note.html, "div", class_="knowledge-query")
    frame.insert_child(note.slot("query", [*block, number]), move=True)
    code.replace_with(frame, move=True)


def add_base_slot(note: NoteTree) -> None:
    """Fill the page of a `.base` file, and let links name its views."""
    from mkdocs_knowledge.query.bases import read_base
    from mkdocs_knowledge.query.runner import view_anchor
    from mkdocs_knowledge.query.values import QueryError

    if code := note.html.css_first("pre"):
        source = code.text()
        _put(note, code, Block("basefile", source), 0)
        with suppress(QueryError):
            views = reversed(list(enumerate(read_base(source).names)))
            note.anchors |= {name: view_anchor(number) for number, name in views}


def mark_fields(note: NoteTree) -> None:
    settings: QuerySettings = note.setting
    body = note.html.body
    if not (body and settings.may_have(DATAVIEW) and settings.pretty_render_inline_fields):
        return
    html = body.inner_html or ""
    prose = _NOT_PROSE.sub(
        lambda tag: ("\n" if _BLOCK_TAG.match(tag[0]) else "\0") * len(tag[0]), html
    )
    # Without a list of plugins, `(std::vector)` is no field.
    is_known = settings.plugins is not None
    fields = (f for f in bracketed_fields(prose) if is_known or ":: " in prose[f.start : f.end])
    if edits := [Edit(each.start, each.end, _field(html, each, settings)) for each in fields]:
        body.inner_html = apply_edits(html, edits)


def _field(html: str, field: InlineField, settings: QuerySettings) -> str:
    from mkdocs_knowledge.query.dates import date_text, parse_date

    key, _, value = html[field.start + 1 : field.end - 1].partition("::")
    if moment := parse_date(value.strip()):
        value = escape(date_text(moment, settings, Labels(settings.language).locale))
    kind = " knowledge-field--bare" if html[field.start] == "(" else ""
    return _FIELD.format(kind, key.strip(), value.strip())
