"""Highlights the code blocks that the engine left plain, and marks Mermaid diagrams."""

from functools import lru_cache

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound
from selectolax.lexbor import LexborHTMLParser

from mkdocs_knowledge import limits
from mkdocs_knowledge.markup.transformers.tree import element

_FORMATTER = HtmlFormatter(nowrap=True)
_OTHER_NAMES = {"base": "yaml", "dataviewjs": "js", "jsonc": "json", "yml": "yaml"}


def apply(tree: LexborHTMLParser) -> None:
    for code in tree.css('pre:not([class]) > code[class^="language-"]'):
        if not (block := code.parent):
            continue
        language = code.attrs.sget("class").split()[0].removeprefix("language-").lower()
        # Material would fetch Mermaid from a third party for a `pre` of this class, not a `div`.
        frame = element(tree, "div", class_="mermaid" if language == "mermaid" else "highlight")
        block.insert_before(frame, move=True)
        frame.insert_child(block, move=True)
        source = code.text()
        if len(source) <= limits.HIGHLIGHTED_CHARACTERS and (lexer := _lexer(language)):
            code.inner_html = highlight(source, lexer, _FORMATTER)


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    if language in ("", "mermaid"):
        return None
    try:
        return get_lexer_by_name(_OTHER_NAMES.get(language, language), stripnl=False)
    except ClassNotFound:
        return None
