"""Which Markdown engine reads which note."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_knowledge.markup.engines import Engine, MkDocsEngine, ObsidianEngine
from mkdocs_knowledge.site.options import Options
from mkdocs_knowledge.site.snippets import may_include
from mkdocs_knowledge.vault.notes import Note, Vault
from mkdocs_knowledge.vault.properties import Flavor


def site_flavor(options: Options, written: Mapping[str, Any]) -> Flavor:
    if options.flavor:
        return Flavor(options.flavor)
    return Flavor.MKDOCS if written.get("markdown_extensions") else Flavor.OBSIDIAN


class Engines:
    def __init__(
        self, config: MkDocsConfig, options: Options, default: Flavor, vault: Vault
    ) -> None:
        self._default = default
        self.refused_snippets: list[str] = []
        line_breaks = options.line_breaks
        if line_breaks is None:
            line_breaks = _obsidian_breaks_lines(Path(config.docs_dir))
        mkdocs = MkDocsEngine(
            config.markdown_extensions, config.mdx_configs or {}, self._may_include
        )
        self._root, self._vault = Path(config.docs_dir).resolve(), vault
        self._engines: dict[Flavor, Engine] = {
            Flavor.MKDOCS: mkdocs,
            Flavor.OBSIDIAN: ObsidianEngine(options.trust_html, line_breaks, mkdocs.slugify),
        }

    def flavor(self, note: Note) -> Flavor:
        return note.properties.flavor or self._default

    def engine(self, note: Note) -> Engine:
        return self._engines[self.flavor(note)]

    def _may_include(self, snippet: str) -> bool:
        if not (allowed := may_include(self._root, self._vault, snippet)):
            self.refused_snippets.append(snippet)
        return allowed


def _obsidian_breaks_lines(vault: Path) -> bool:
    """Obsidian does, until "Strict line breaks" is switched on."""
    try:
        settings = json.loads((vault / ".obsidian/app.json").read_bytes())
    except (OSError, ValueError):
        return False
    return isinstance(settings, dict) and not settings.get("strictLineBreaks")
