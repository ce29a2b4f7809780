"""A note's Markdown, with nothing in it that its page keeps back."""

import re
from dataclasses import replace
from functools import cached_property, partial
from html import unescape
from urllib.parse import unquote

from markdown import Markdown
from markdown.extensions import Extension
from markdown.preprocessors import Preprocessor

from mkdocs_knowledge.markup.document import Reference
from mkdocs_knowledge.markup.engines import MkDocsEngine
from mkdocs_knowledge.markup.regions import RegionKind, regions
from mkdocs_knowledge.markup.rewriting import drop_unused_definitions, unlink
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.converted import with_exported_names
from mkdocs_knowledge.wiki.documents import is_drawing, visible_text
from mkdocs_knowledge.wiki.snippets import may_include
from mkdocs_knowledge.wiki.wiki import Wiki
from mkdocs_knowledge.workspace import Workspace

_SNIPPETS = "pymdownx.snippets"
_AFTER_SNIPPETS = 31.5  # They have 32, and our own masking has 31.
_COMMENT = re.compile(r"%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_TAG = re.compile(r"<[^<>]*+>")
_NO_LETTERS = re.compile(r"[\W\d_]+")


def shared_body(article: Article, workspace: Workspace) -> str:
    engine = workspace.publication.loader.engines.engine(article.note)
    body = workspace.publication.rewritten.get(article.path, article.note.body)
    text, _ = visible_text(body, engine, is_drawing(article.note))
    if isinstance(engine, MkDocsEngine) and _SNIPPETS in engine.extensions:
        text, _ = visible_text(_with_snippets(text, engine, workspace), engine)
    page = _Page(article, workspace.wiki)
    text = unlink(drop_unused_definitions(page.without_stray_comments(text)), page.is_missing)
    return with_exported_names(text, article, workspace.wiki)


class _Page:
    """The page has the last word where only an engine can tell what is code or a link."""

    def __init__(self, article: Article, wiki: Wiki) -> None:
        self._article, self._wiki = article, wiki
        self._targets = {reference.target for reference in article.document.references}

    def is_missing(self, reference: Reference) -> bool:
        if self._wiki.resolve(reference, self._article):
            return False
        return reference.target in self._targets or reference.target not in unquote(self._text)

    def without_stray_comments(self, text: str) -> str:
        """Remove the comments that seem to stand in code, but that the page does not show."""
        if not _COMMENT.search(text):
            return text
        parts, position = [], 0
        for kind, start, end in regions(text):
            if kind in (RegionKind.CODE, RegionKind.FENCE):
                parts += [text[position:start], _COMMENT.sub(self._if_shown, text[start:end])]
                position = end
        return "".join(parts) + text[position:]

    def _if_shown(self, comment: re.Match[str]) -> str:
        letters = _NO_LETTERS.sub("", comment[0])
        is_shown = letters in self._letters or comment[0] in self._article.document.static_html
        return comment[0] if is_shown else ""

    @cached_property
    def _text(self) -> str:
        return unescape(_TAG.sub("", self._article.document.static_html))

    @cached_property
    def _letters(self) -> str:
        return _NO_LETTERS.sub("", self._text)


def _with_snippets(text: str, engine: MkDocsEngine, workspace: Workspace) -> str:
    """The files that snippets name are not at hand where the export goes, or are private."""
    allowed = partial(may_include, workspace.root, workspace.vault)
    tap = _Tap()
    replace(engine, extensions=[_SNIPPETS, "toc", tap], may_include=allowed).render(text)
    # Python-Markdown tidies the white space of what it reads, which is no reason to change a note.
    return text if tap.text.split() == text.split() else tap.text.rstrip("\n") + "\n"


class _Tap(Extension, Preprocessor):
    """Takes the text once its snippets are in, and leaves the engine nothing more to do."""

    text = ""

    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802 - Python-Markdown's name
        md.preprocessors.register(self, "tap", _AFTER_SNIPPETS)

    def run(self, lines: list[str]) -> list[str]:
        self.text = "\n".join(lines)
        return []
