"""The CommonMark engine's footnotes, rewritten as Python-Markdown's, which Material styles."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mkdocs_knowledge.extensions import Transformer
from mkdocs_knowledge.markup.tree import NoteTree, element, move_children
from mkdocs_knowledge.paths import fold


def _transform(note: NoteTree) -> None:
    tree = note.html
    definitions = {fold(node.id or ""): node for node in tree.css("div.footnote-definition")}
    numbers: dict[str, int] = {}
    uses: Counter[str] = Counter()
    for link in tree.css("sup.footnote-reference > a"):
        name = fold(link.attrs.sget("href")[1:])
        if name in definitions and link.parent:
            uses[name] += 1
            _point(link.parent, numbers.setdefault(name, len(numbers) + 1), uses[name])
    if not definitions or not tree.body:
        return
    notes = element(tree, "ol")
    for number, name in enumerate({**numbers, **definitions}, 1):
        notes.insert_child(_note(tree, definitions[name], number, name in numbers), move=True)
    section = element(tree, "div", class_="footnote")
    section.insert_child(element(tree, "hr"), move=True)
    section.insert_child(notes, move=True)
    tree.body.insert_child(section, move=True)


def _point(mark: LexborNode, number: int, use: int) -> None:
    del mark.attrs["class"]
    mark.attrs["id"] = f"fnref{use if use > 1 else ''}:{number}"
    mark.inner_html = f'<a class="footnote-ref" href="#fn:{number}">{number}</a>'


def _note(tree: LexborHTMLParser, definition: LexborNode, number: int, used: bool) -> LexborNode:
    if label := definition.css_first("sup.footnote-definition-label"):
        label.decompose()
    note = element(tree, "li", id=f"fn:{number}")
    move_children(definition, note)
    definition.unwrap(delete_empty=True)
    if used:
        back = element(tree, "a", class_="footnote-backref", href=f"#fnref:{number}")
        back.insert_child("↩")
        last = [note, *note.iter()][-1]
        holder = last if last.tag == "p" else note
        holder.insert_child("\xa0")
        holder.insert_child(back, move=True)
    return note


transformer = Transformer(_transform, re.compile('class="footnote-definition'), order=140)
