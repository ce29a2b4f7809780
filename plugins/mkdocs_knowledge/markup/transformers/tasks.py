"""`- [ ]`, `- [x]` and any other mark become Material's check boxes. Only `x` ticks one."""

import re

from selectolax.lexbor import LexborNode

from mkdocs_knowledge.extensions import Transformer
from mkdocs_knowledge.markup.tree import NoteTree, add_class, element

_TRIGGER = re.compile(r"<li[^>]*>\s*(?:<p>)?\[[^\]]{1,5}\]")

_MARK = re.compile(r"\[([^\]\d])\](?:\s|$)")  # `[1]` numbers a citation.
CHECK_BOX = '<input type="checkbox" disabled{}><span class="task-list-indicator"></span>'


def _transform(note: NoteTree) -> None:
    tree = note.html
    for item in tree.css("li"):
        text = _first_text(item)
        if not text or not (mark := _MARK.match(text.text_content or "")):
            continue
        control = element(tree, "label", class_="task-list-control")
        control.inner_html = CHECK_BOX.format(" checked" if mark[1] in "xX" else "")
        if mark[1] not in " xX/":
            control.attrs["data-mark"] = mark[1]
        text.insert_before(control, move=True)
        text.replace_with(f" {mark.string[mark.end() :]}")
        add_class(item, "task-list-item")
        item.attrs["data-task"] = mark[1]


def _first_text(item: LexborNode) -> LexborNode | None:
    first = next(item.iter(include_text=True, skip_empty=True), None)
    return first.first_child if first and first.tag == "p" else first


transformer = Transformer(_transform, _TRIGGER, order=130)
