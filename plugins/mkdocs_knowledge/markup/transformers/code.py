"""Highlights the code blocks that the engine left plain, and marks Mermaid diagrams."""

import re
from functools import lru_cache
from urllib.parse import quote

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound
from selectolax.lexbor import LexborHTMLParser, LexborNode

from mkdocs_knowledge import limits
from mkdocs_knowledge.extensions import Transformer
from mkdocs_knowledge.markup.diagrams import CLASS, links_in_diagram
from mkdocs_knowledge.markup.tree import NoteTree, element

_FORMATTER = HtmlFormatter(nowrap=True)
_OTHER_NAMES = {"base": "yaml", "dataviewjs": "js", "jsonc": "json", "yml": "yaml"}


def _transform(note: NoteTree) -> None:
    tree = note.html
    for code in tree.css('pre:not([class]) > code[class^="language-"]'):
        if not (block := code.parent):
            continue
        language = code.attrs.sget("class").split()[0].removeprefix("language-").lower()
        # Material would fetch Mermaid from a third party for a `pre` of this class, not a `div`.
        frame = element(tree, "div", class_="mermaid" if language == "mermaid" else "highlight")
        block.insert_before(frame, move=True)
        frame.insert_child(block, move=True)
        source = code.text()
        if language == "mermaid" and CLASS in source:
            frame.insert_after(_links(tree, source), move=True)
        if len(source) <= limits.HIGHLIGHTED_CHARACTERS and (lexer := _lexer(language)):
            code.inner_html = highlight(source, lexer, _FORMATTER)


def _links(tree: LexborHTMLParser, diagram: str) -> LexborNode:
    """Return the links of a diagram's nodes, which a script moves into the drawing."""
    links = element(tree, "div", class_="knowledge-diagram-links", hidden="")
    for name, *_ in links_in_diagram(diagram):
        link = element(tree, "a", href=quote(name, safe="/#"))
        link.insert_child(name)
        links.insert_child(link, move=True)
        links.insert_child(" ")
    return links


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    if language in ("", "mermaid"):
        return None
    try:
        return get_lexer_by_name(_OTHER_NAMES.get(language, language), stripnl=False)
    except ClassNotFound:
        return None


transformer = Transformer(_transform, re.compile('class="language-'), order=100)
