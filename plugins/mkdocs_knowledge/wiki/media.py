"""How an embedded attachment is shown."""

import re
from html import escape

from mkdocs_knowledge.markup.document import Reference
from mkdocs_knowledge.markup.links import AUDIO, IMAGES, VIDEO, size_attributes
from mkdocs_knowledge.vault.paths import name_of, suffix

_HEIGHT = re.compile(r"\bheight=(\d{1,4})")


def media_html(reference: Reference, path: str, address: str) -> str:
    """`address` is ready for an attribute."""
    kind, size = suffix(path), size_attributes(reference)
    label = escape(reference.label or name_of(path))
    if kind in IMAGES or kind in ("tif", "tiff", "jfif", "jxl"):
        return f'<img src="{address}" alt="{escape(reference.label)}"{size}>'
    if kind in AUDIO:
        return f'<audio src="{address}" title="{label}" controls preload="metadata"></audio>'
    if kind in VIDEO:
        return f'<video src="{address}" title="{label}" controls preload="metadata"{size}></video>'
    link = f'<a href="{address}">{label}</a>'
    if kind != "pdf":
        return link
    if not size and (height := _HEIGHT.search(reference.fragment)):
        size = f' height="{height[1]}"'
    # Phones show no PDF in a frame, so the link stays.
    frame = f'<iframe src="{address}" title="{label}" loading="lazy"{size}></iframe>'
    return f'<span class="knowledge-pdf">{frame}{link}</span>'
