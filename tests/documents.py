"""The two engines, and a form of their output that is short enough to write down."""

import re

from mkdocs_knowledge.markup.document import PLACEHOLDER
from mkdocs_knowledge.markup.engines import MkDocsEngine, ObsidianEngine
from mkdocs_knowledge.markup.parts import to_marked_html

ENGINES = {"obsidian": ObsidianEngine(), "mkdocs": MkDocsEngine()}

_FURNITURE = re.compile(
    r'<a class="headerlink".*?</a>|(?:&nbsp;)?<a class="footnote-backref".*?</a>'
    r'|</?label[^>]*>|<span class="task-list-indicator"></span>| class="knowledge-tag"'
)
_BLOCK_TAG = re.compile(
    r"\s*(</?(?:p|div|[uo]l|li|h[1-6r]|blockquote|details|summary|table|thead|tbody|t[rhd])\b.*?>)\s*"
)


def outline(document):
    def reference(placeholder):
        found = document.references[int(placeholder[1])]
        fragment = f"#{found.fragment}" if found.fragment else ""
        return f"{{{found.role.name.lower()} {found.target}{fragment}}}"

    html = _BLOCK_TAG.sub(r"\1", _FURNITURE.sub("", to_marked_html(document.parts)))
    return re.sub(rf"{PLACEHOLDER}(\d+)", reference, html).strip()
