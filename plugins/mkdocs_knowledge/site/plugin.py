"""The MkDocs plugin: it decides when each stage of a build runs, and holds no other logic."""

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import ConfigurationError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from mkdocs_knowledge.site.build import Build
from mkdocs_knowledge.site.invocation import INVOCATION
from mkdocs_knowledge.site.options import Options
from mkdocs_knowledge.site.report import Summary
from mkdocs_knowledge.vault.problems import UsageError

FIRST, LAST = 200, -200  # MkDocs recommends 100 and -100 for the same, and plugins use those.


class KnowledgePlugin(BasePlugin[Options]):
    summary: Summary | None = None
    _build: Build | None = None

    @property
    def build(self) -> Build:
        assert self._build, "MkDocs sends `on_config` first"
        return self._build

    # First: before the search plugin acts, and before others extend the theme that we may swap.
    @event_priority(FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        self._build = None
        try:
            self._build = Build(config, self.config, INVOCATION.get())
        except UsageError as error:
            raise ConfigurationError(str(error)) from None

    @event_priority(FIRST)
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        self.build.begin()

    # First: no other plugin, and no script, ever sees a private file.
    @event_priority(FIRST)
    def _withhold(self, files: Files, *, config: MkDocsConfig) -> Files:
        return self.build.withhold(files)

    # After gen-files (0), whose pages are notes too, and before the blog (-50) moves its posts.
    @event_priority(-25)
    def _place(self, files: Files, *, config: MkDocsConfig) -> None:
        self.build.place(files)

    # Last: other plugins write `nav` as late as -100.
    @event_priority(LAST)
    def _prune_nav(self, files: Files, *, config: MkDocsConfig) -> None:
        self.build.prune_nav(files)

    on_files = CombinedEvent(_withhold, _place, _prune_nav)

    @event_priority(FIRST)
    def _note_own_nav(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> None:
        self.build.mkdocs_nav = nav

    @event_priority(LAST)
    def _note_final_nav(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> None:
        self.build.nav = nav

    on_nav = CombinedEvent(_note_own_nav, _note_final_nav)

    # First: others get the note's properties, and never its comments.
    @event_priority(FIRST)
    def on_page_markdown(
        self, markdown: str, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        return self.build.prepare(markdown, page)

    # First: every page has been parsed, and others expect finished HTML from here on.
    @event_priority(FIRST)
    def on_env(self, env: Environment, *, config: MkDocsConfig, files: Files) -> None:
        self.build.link(env, files)

    # Last: by now Material's tags plugin has said whether it shows the tags.
    @event_priority(LAST)
    def on_page_context(
        self, context: TemplateContext, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        self.build.complete(page, with_tags="tags" not in context)

    @event_priority(LAST)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self.summary = self.build.finish()
