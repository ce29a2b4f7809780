"""The TeX macros that every formula of the site may use."""

import json
import re
from collections.abc import Iterator, Mapping

from mkdocs_knowledge.extensions import Emitter
from mkdocs_knowledge.project.discovery import read_limited
from mkdocs_knowledge.project.obsidian import find_vault
from mkdocs_knowledge.site.theme.files import ASSETS_URL, LIBRARIES
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.wiki.config import SiteConfig
from mkdocs_knowledge.wiki.wiki import Wiki

_URL, _PREAMBLE = f"{ASSETS_URL}/macros.json", "preamble.sty"
_COMMENT = re.compile(r"(\\.)|%.*")
_TOKEN = re.compile(r"\\.|[{}]|\n(?!\s{0,80}[{\[])")
_DEFINITION = re.compile(
    r"\\(?:(?:re)?new(?:command|environment|tagform)|def|let|require|definecolor|Declare\w+)\b"
)
_OTHER_SPELLINGS = re.compile(r"\\(?:(?:re)?newcommand\*|providecommand\b\*?)")


def _emit(wiki: Wiki, config: SiteConfig) -> Mapping[str, bytes]:
    sign = LIBRARIES["vendor/mathjax/"]
    if not any(sign.search(article.document.static_html) for article in wiki.articles.values()):
        return {}
    sources = _preamble(wiki, config), config.options.math_macros
    return {_URL: json.dumps([each for tex in sources for each in _definitions(tex)]).encode()}


def _preamble(wiki: Wiki, config: SiteConfig) -> str:
    """Return the file beside the notes or, if they are part of a larger vault, at its root."""
    if _PREAMBLE in wiki.attachments:
        return decode(read_limited(str(config.root / _PREAMBLE)))
    file = vault / _PREAMBLE if (vault := find_vault(config.root.parent)) else None
    is_usable = file and file.is_file() and not file.is_symlink()
    return decode(read_limited(str(file))) if is_usable else ""


def _definitions(tex: str) -> Iterator[str]:
    """Yield each definition by itself, so that a faulty one spoils no other. Comments stay out."""
    tex = _OTHER_SPELLINGS.sub(r"\\newcommand", _COMMENT.sub(r"\1", tex)) + "\n"
    start = depth = 0
    for token in _TOKEN.finditer(tex):
        depth = max(0, depth + (token[0] == "{") - (token[0] == "}"))
        if token[0] == "\n" and not depth:
            if _DEFINITION.match(statement := tex[start : token.end()].strip()):
                yield statement
            start = token.end()


emitter = Emitter(_emit, _URL)
