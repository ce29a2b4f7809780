"""One style sheet of the CSS snippets that are switched on in Obsidian."""

import re
from collections.abc import Mapping

from mkdocs_knowledge.extensions import Emitter
from mkdocs_knowledge.project.obsidian import enabled_snippets
from mkdocs_knowledge.wiki.config import SiteConfig
from mkdocs_knowledge.wiki.urls import Url
from mkdocs_knowledge.wiki.wiki import Wiki

SNIPPETS_URL = Url("assets/knowledge/snippets.css")
NOTE_CLASSES = ("markdown-preview-view", "markdown-rendered")
"""Those of a note in Obsidian's reading view, with which many selectors start."""

_STRING = r""" "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' """
_TOKEN = re.compile(
    rf"""(?P<comment>/\*(?s:.*?)(?:\*/|\Z)) | {_STRING} | url\([^()"']*+\) | \.[\w-]++
    | \[\s*+(?P<attribute>[\w-]++)\s*+[~|^$*]?=(?:{_STRING}|[^\[\]"'])*+\]""",
    re.VERBOSE,
)
# Snippets colour the file explorer and links by the paths of notes, private ones too.
_NAMES_NO_NOTE = re.compile(r"data-callout.*|data-task|alt|class|type|dir|lang")
_OURS = {
    ".callout": "[data-callout]",
    ".callout-title": ":is(.admonition-title, summary)",
    ".tag": ".knowledge-tag",
    ".markdown-embed": ".knowledge-embed",
    ".theme-dark": "[data-md-color-scheme=slate]",
    ".theme-light": "[data-md-color-scheme=default]",
}


def _emit(wiki: Wiki, config: SiteConfig) -> Mapping[str, bytes]:
    if not config.options.css_snippets or not wiki.is_free(SNIPPETS_URL):
        return {}
    sheets = (_TOKEN.sub(_translated, sheet) for sheet in enabled_snippets(config.root))
    return {SNIPPETS_URL: "\n".join(sheets).encode()}


def _translated(token: re.Match[str]) -> str:
    if token["attribute"] and not _NAMES_NO_NOTE.fullmatch(token["attribute"]):
        return ":not(*)"
    return "" if token["comment"] else _OURS.get(token[0], token[0])


emitter = Emitter(_emit, prefix=SNIPPETS_URL)
