"""Reads and parses Markdown for extensions, under the privacy rules of a page."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache

from mkdocs_knowledge.markup.comments import strip_comments
from mkdocs_knowledge.markup.engines import ObsidianEngine
from mkdocs_knowledge.markup.rewriting import drop_unused_definitions
from mkdocs_knowledge.project.options import Flavor
from mkdocs_knowledge.vault.notes import Note, Properties, Vault
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.concealment import Concealer
from mkdocs_knowledge.wiki.config import SiteConfig
from mkdocs_knowledge.wiki.documents import is_drawing, parse_note, visible_text
from mkdocs_knowledge.wiki.flavors import Engines

_HIDDEN_HTML = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)


class Prose:
    """Gives Markdown that may be published, and parses it for `PageFiller.show`."""

    def __init__(self, config: SiteConfig, vault: Vault) -> None:
        self.config, self._vault = config, vault

    def body(self, article: Article) -> str:
        """Return a note's text without its comments. Its links still name their targets."""
        return _visible(article.note.body, is_drawing(article.note))

    def safe(self, text: str, source: Article) -> str:
        """Return a text without comments, and without the names of private notes in its links."""
        return self.concealer.without_targets(strip_comments(text).text, source.path)

    def parse(self, markdown: str, source: Article, settings: Mapping[str, object]) -> Article:
        """Return an article of some Markdown, whose links lead where those of `source` would.

        Of the transformers that need a setting, only those run that `settings` names.
        """
        note = Note(source.path, self.safe(markdown, source), 1, Properties(), (), "")
        engine = ObsidianEngine(line_breaks=True, transformer_settings=settings)
        return replace(source, document=parse_note(note, engine).document, flavor=Flavor.OBSIDIAN)

    def setting(self, transformer: str, article: Article) -> object:
        """Return what a transformer's `configure` gave for a note's flavour."""
        return self._engines.engine(article.note).transformer_settings.get(transformer)

    @cached_property
    def concealer(self) -> Concealer:
        return Concealer(self._vault)

    @cached_property
    def _engines(self) -> Engines:
        return Engines(self.config)


@lru_cache(maxsize=1 << 16)  # A server asks again after each edit.
def _visible(body: str, drawing: bool) -> str:
    text = strip_comments(visible_text(body, ObsidianEngine(), drawing)[0]).text
    return _HIDDEN_HTML.sub("", drop_unused_definitions(text))
