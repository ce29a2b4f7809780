"""The first half of a build: from the vault's files to articles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from html import escape, unescape
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from mkdocs_knowledge.markup.comments import strip_comments
from mkdocs_knowledge.markup.document import Heading
from mkdocs_knowledge.markup.parser import parse
from mkdocs_knowledge.site.files import set_text, set_url, url_of
from mkdocs_knowledge.site.flavors import Engines
from mkdocs_knowledge.site.meta import as_text, page_meta
from mkdocs_knowledge.vault.history import read_history
from mkdocs_knowledge.vault.notes import Note, Vault
from mkdocs_knowledge.vault.paths import VaultPath, folder_of, is_index
from mkdocs_knowledge.vault.problems import Problem
from mkdocs_knowledge.vault.properties import Flavor
from mkdocs_knowledge.wiki.articles import Article, make_article
from mkdocs_knowledge.wiki.urls import Url, UrlSpace, UrlStyle, assign_urls

# Without it, MkDocs takes a first line such as "Note: …" for metadata.
_NO_FRONTMATTER = "---\n{}\n---\n"


class Reading:
    """MkDocs walks through the pages, so that hooks and other plugins see each one."""

    def __init__(
        self, vault: Vault, engines: Engines, style: UrlStyle, files: Files, config: MkDocsConfig
    ) -> None:
        self._vault, self._engines, self._config = vault, engines, config
        self._history = read_history(Path(config.docs_dir))
        self._has_template = cache(self._find_template)
        self._parsed: list[tuple[Article, Page]] = []
        urls, self.problems = assign_urls(
            vault.notes.values(), UrlSpace(style, _theme_urls(config))
        )
        for path, note in vault.notes.items():
            set_url(files.src_uris[path], urls[path])
            set_text(files.src_uris[path], self._text(note))
            self.problems += note.problems

    def prepare(self, markdown: str, page: Page) -> str:
        """Give a page its properties and our renderer, and return its text without comments."""
        if not (note := self._vault.notes.get(VaultPath(page.file.src_uri))):
            return markdown
        # Whatever is there already, MkDocs or another plugin has read from the note as well.
        properties = replace(note.properties, data={**note.properties.data, **page.meta})
        if title := as_text(page.meta.get("title")):
            properties = replace(properties, title=title)
        page.meta = page_meta(properties, self._has_template)
        page.render = partial(self._render, page, note)  # type: ignore[method-assign]
        if self._config.plugins.events["page_read_source"] or type(page) is not Page:
            return strip_comments(markdown, keep_directives=True).text  # It is not our text.
        return markdown

    def articles(self) -> Iterator[tuple[Article, Page]]:
        """Each with the HTML and the URL that other plugins have left it."""
        for article, page in self._parsed:
            document = replace(article.document, html=page.content or "")
            yield replace(article, document=document, url=url_of(page.file)), page

    def _text(self, note: Note) -> str:
        stripped = strip_comments(note.body, keep_directives=True)
        if stripped.unclosed_line is not None:
            cause = "this comment is never closed, so the rest of the note is left out"
            line = note.first_line + stripped.unclosed_line
            self.problems.append(Problem(note.path, line, cause, "Close it with `%%` or `-->`"))
        as_in_mkdocs = note.first_line == 1 and self._engines.flavor(note) is Flavor.MKDOCS
        return stripped.text if as_in_mkdocs else _NO_FRONTMATTER + stripped.text

    def _render(self, page: Page, note: Note, *_: object) -> None:
        title = unescape(str(page.meta.get("title") or ""))
        if title != note.properties.title:
            note = replace(note, properties=replace(note.properties, title=title))
        document = parse(page.markdown or "", self._engines.engine(note), title)
        if document.fault:
            cause = f"the note {document.fault}, so it is shown as plain text"
            self.problems.append(Problem(note.path, note.first_line, cause, "Flatten it"))
        while self._engines.refused_snippets:
            file = Path(self._engines.refused_snippets.pop()).name
            cause, remedy = (
                "a snippet is left out, because its file is withheld",
                "Remove the snippet",
            )
            self.problems.append(Problem(note.path, note.first_line, cause, remedy, secret=file))
        nav_title = vars(page).get("title")
        is_home = is_index(note.path) and not folder_of(note.path)
        article = make_article(
            note,
            document,
            url_of(page.file),
            self._history.of(note.path),
            fallback_title=unescape(nav_title or (self._config.site_name if is_home else "")),
            links_are_urls=self._engines.flavor(note) is Flavor.MKDOCS,
        )
        page.title = nav_title or escape(article.title)
        page.content, page.toc = document.html, get_toc(_contents(document.headings))
        self._parsed.append((article, page))

    def _find_template(self, name: str) -> bool:
        inside = ".." not in name and not name.startswith("/") and len(name) < 200
        return inside and any(Path(folder, name).is_file() for folder in self._config.theme.dirs)


def _theme_urls(config: MkDocsConfig) -> list[Url]:
    """With `use_directory_urls: false`, a note named `404` is MkDocs' way to replace that page."""
    return [
        Url(name)
        for name in (*config.theme.static_templates, "sitemap.xml.gz")
        if name != "404.html"
    ]


def _contents(headings: Sequence[Heading]) -> list[Any]:
    root: dict[str, Any] = {"level": 0, "children": []}
    open_entries = [root]
    for heading in (heading for heading in headings if heading.label is not None):
        while open_entries[-1]["level"] >= heading.level:
            open_entries.pop()
        name, anchor = escape(heading.label or ""), escape(heading.anchor)
        entry = {"level": heading.level, "id": anchor, "name": name, "children": []}
        open_entries[-1]["children"].append(entry)
        open_entries.append(entry)
    return list(root["children"])
