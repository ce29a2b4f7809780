"""Our part in MkDocs' walk through the pages: what hooks are given, and what they give back."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from html import escape, unescape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from mkdocs_knowledge import compat
from mkdocs_knowledge.markup.document import Reference, Role
from mkdocs_knowledge.markup.parts import to_marked_html, to_parts
from mkdocs_knowledge.markup.rewriting import unlink
from mkdocs_knowledge.paths import VaultPath, folder_of
from mkdocs_knowledge.site.mkdocs.files import set_content, set_url, url_of
from mkdocs_knowledge.site.theme.meta import page_meta
from mkdocs_knowledge.site.theme.toc import table_of_contents
from mkdocs_knowledge.text.progress import Progress
from mkdocs_knowledge.vault.notes import Note
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.loader import ArticleLoader
from mkdocs_knowledge.wiki.properties import as_text
from mkdocs_knowledge.wiki.resolver import FileNames
from mkdocs_knowledge.wiki.slots import Linker
from mkdocs_knowledge.wiki.urls import Url
from mkdocs_knowledge.wiki.wiki import Wiki

# These come before or after a build, and show nothing of it.
_OUTER_EVENTS = frozenset({"startup", "shutdown", "serve", "config"})

# The frontmatter has been read. Without this, MkDocs would take "Note: …" for more of it.
_NO_FRONTMATTER = "---\n{}\n---\n"


def has_listeners(config: MkDocsConfig, *events: str) -> bool:
    """Whether another plugin or a hook listens to one of these events, or to any within a build."""
    ours = config.plugins.get("knowledge")
    names = events or compat.handlers_of(config).keys() - _OUTER_EVENTS
    handlers = (handler for name in names for handler in compat.handlers_of(config)[name])
    return any(getattr(handler, "__self__", None) is not ours for handler in handlers)


class PageEvents:
    def __init__(
        self, loader: ArticleLoader, files: Files, config: MkDocsConfig, progress: Progress
    ) -> None:
        self._loader, self._files, self._config, self._progress = loader, files, config, progress
        self._texts = {
            path: self._loader.visible(note.body, note) for path, note in loader.notes.items()
        }
        self._rendered: list[tuple[Article, Page]] = []
        self.rewritten: dict[VaultPath, str] = {}
        self._is_read_later = has_listeners(config)
        for path, text in self._texts.items():
            set_url(files.src_uris[path], loader.urls[path])
            set_content(files.src_uris[path], _NO_FRONTMATTER + text)
        progress.start("Linking", len(self._texts))

    def prepare(self, markdown: str, page: Page) -> str:
        """Give a page its properties and our renderer, and return its text without comments."""
        if not (note := self._loader.notes.get(VaultPath(page.file.src_uri))):
            return markdown
        self._progress.advance()
        # Whatever is there already, another plugin has read from the note itself.
        properties = replace(note.properties, data={**note.properties.data, **page.meta})
        if title := as_text(page.meta.get("title")):
            properties = replace(properties, title=title)
        if page.meta:
            properties = self._loader.concealer.note(
                replace(note, properties=properties)
            ).properties
        page.meta = page_meta(properties, self._config.theme.dirs)
        given_title = page_meta(note.properties, ()).get("title")
        compat.replace_render(page, partial(self._render, page, note, given_title))
        if markdown == self._texts[note.path]:
            return markdown
        return self._loader.concealer.text(self._loader.visible(markdown, note), note.path)

    def articles(self) -> Iterator[tuple[Article, Page]]:
        """Each with the HTML and the URL that other plugins have left it."""
        for article, page in self._rendered:
            document = replace(article.document, parts=to_parts(page.content or ""))
            yield replace(article, document=document, url=url_of(page.file)), page

    def summarise(self, wiki: Wiki, article: Article, markdown: str, url: Url) -> str:
        """The HTML of a part of an article, without its title, for the page at another URL."""
        document = self._loader.parse(replace(article.note, body=markdown)).document
        html = to_marked_html(document.parts)
        above, _, below = html.partition("</h1>")
        parts = to_parts(above.partition("<h1")[0] + below if document.title else html)
        return Linker(wiki).render(replace(article, document=replace(document, parts=parts)), url)[
            0
        ]

    def _render(self, page: Page, note: Note, given_title: str | None, *_: object) -> None:
        if page.markdown != self._texts[note.path]:
            page.markdown = self._loader.concealer.text(page.markdown or "", note.path)
            self.rewritten[note.path] = page.markdown
            note = replace(note, body=self.rewritten[note.path])
        if (title := page.meta.get("title")) != given_title:
            properties = replace(note.properties, title=unescape(str(title or "")))
            note = replace(note, properties=properties)
        nav_title = compat.given_title(page)
        article = self._loader.article(note, url_of(page.file), nav_title)
        # Problems are located in the text that the author wrote.
        article = replace(article, note=replace(note, body=self._loader.notes[note.path].body))
        page.title = nav_title or escape(article.title)
        page.content = to_marked_html(article.document.parts)
        page.toc = table_of_contents(article.document.headings)
        # A feed or an excerpt made from this Markdown must not name a private note.
        text, is_missing = page.markdown or "", partial(self._is_missing, note.path)
        named = (r for r in article.document.references if r.role is not Role.TAG)
        if self._is_read_later and ("]:" in text or any(map(is_missing, named))):
            page.markdown = unlink(text, is_missing)
        self._rendered.append((article, page))

    def _is_missing(self, source: VaultPath, reference: Reference) -> bool:
        return bool(reference.target) and not self._names.find(reference, folder_of(source))

    @cached_property
    def _names(self) -> FileNames:
        return FileNames(map(VaultPath, self._files.src_uris), {})
