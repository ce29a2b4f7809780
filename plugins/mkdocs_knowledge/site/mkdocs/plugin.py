"""The MkDocs plugin: it decides when each stage of a build runs, and holds no other logic."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from traceback import extract_tb
from typing import Any, Literal

from jinja2 import Environment, TemplateError
from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, ConfigurationError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.options import OptionError, Options, parse_options
from mkdocs_knowledge.site.invocation import INVOCATION, serves_live
from mkdocs_knowledge.site.mkdocs.build import Build
from mkdocs_knowledge.site.mkdocs.ordinary import OrdinaryBuild
from mkdocs_knowledge.site.report import Summary

FIRST, LAST = 200, -200  # MkDocs recommends 100 and -100 for the same, and plugins use those.


class KnowledgePlugin(BasePlugin[LegacyConfig]):
    """MkDocs keeps this one instance across a server's rebuilds, because it has `on_startup`."""

    options = Options()
    summary: Summary | None = None
    _build: Build | None = None
    _live = False
    _stop_serving: Callable[[], None] | None = None
    _hooks: Sequence[object] | None = None

    @property
    def build(self) -> Build:
        assert self._build, "MkDocs sends `on_config` first"
        return self._build

    @property
    def _ordinary(self) -> OrdinaryBuild | None:
        return self.build.way if isinstance(self.build.way, OrdinaryBuild) else None

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        """The commands read the same options without MkDocs, so it does not validate them."""
        self.config = LegacyConfig((), config_file_path)
        try:
            self.options = parse_options(options)
        except OptionError as error:
            return [(error.name, ValidationError(error.cause))], []
        return [], []

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        self._live = command == "serve" and serves_live()

    # First: before the search plugin acts, and before others extend the theme that we may swap.
    @event_priority(FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        if self._build and self._build.nest(config):
            return
        self._start_new_hooks(config)
        self._build = self.summary = None
        with _as_configuration_error():
            self._build = Build(config, self.options, INVOCATION.get(), live=self._live)

    @event_priority(FIRST)
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        with _as_configuration_error():
            self.build.begin()

    # First: no other plugin, and no script, ever sees a private file.
    @event_priority(FIRST)
    def _withhold(self, files: Files, *, config: MkDocsConfig) -> Files:
        with _as_configuration_error():
            return self.build.withhold(files)

    # After gen-files (0), whose pages are notes too, and before the blog (-50) moves its posts.
    @event_priority(-25)
    def _place(self, files: Files, *, config: MkDocsConfig) -> None:
        if self._ordinary:
            self._ordinary.place(files)

    # Last: other plugins replace the files and write `nav` as late as -100.
    @event_priority(LAST)
    def _settle(self, files: Files, *, config: MkDocsConfig) -> None:
        if self._ordinary:
            self._ordinary.settle(files, is_nested=self.build.is_nested)

    on_files = CombinedEvent(_withhold, _place, _settle)

    # First and last: to tell whether another plugin has arranged the navigation.
    @event_priority(FIRST)
    def _see_first_nav(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> None:
        if self._ordinary:
            self._ordinary.see_first_nav(nav)

    @event_priority(LAST)
    def _see_last_nav(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> None:
        if self._ordinary:
            self._ordinary.see_last_nav(nav)

    on_nav = CombinedEvent(_see_first_nav, _see_last_nav)

    # First: others get the note's properties.
    @event_priority(FIRST)
    def on_page_markdown(
        self, markdown: str, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        return self._ordinary.walk.prepare(markdown, page) if self._ordinary else markdown

    # First: every page has been parsed, and others expect finished HTML from here on.
    @event_priority(FIRST)
    def _link(self, env: Environment, *, config: MkDocsConfig, files: Files) -> None:
        with _as_configuration_error():
            self.build.link(env, files)

    # Last: other plugins resolve references of their own in this event.
    @event_priority(LAST)
    def _emit(self, env: Environment, *, config: MkDocsConfig, files: Files) -> None:
        if self._ordinary:
            with _as_configuration_error():
                self._ordinary.emit()

    on_env = CombinedEvent(_link, _emit)

    # Last: by now Material's tags plugin has said whether it shows the tags.
    @event_priority(LAST)
    def on_page_context(
        self, context: TemplateContext, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        if self._ordinary:
            self._ordinary.complete(page, with_tags="tags" not in context)

    # Last, here and below: the leak check must see what every other plugin has done.
    @event_priority(LAST)
    def on_post_page(self, output: str, *, page: Page, config: MkDocsConfig) -> str:
        return (
            self._ordinary.see_output(output, page, page.file.dest_uri)
            if self._ordinary
            else output
        )

    @event_priority(LAST)
    def on_post_template(
        self, output_content: str, *, template_name: str, config: MkDocsConfig
    ) -> str:
        if not self._ordinary:
            return output_content
        return self._ordinary.see_output(output_content, None, template_name)

    @event_priority(FIRST)
    def _freeze(self, *, config: MkDocsConfig) -> None:
        if self._ordinary and self._ordinary.leak_check:
            self._ordinary.leak_check.freeze()

    @event_priority(LAST)
    def _finish(self, *, config: MkDocsConfig) -> None:
        with _as_configuration_error():
            self.summary = self.build.finish()

    on_post_build = CombinedEvent(_freeze, _finish)

    def on_build_error(self, *, error: Exception) -> None:
        self.on_shutdown()
        if place := _place_in_template(error):
            cause = error.message if isinstance(error, TemplateError) else error
            raise Abort(f"Error: {place}: {cause}. Correct the template.")
        if isinstance(error, OSError):  # Such as a full disk, which needs no traceback.
            raise Abort(
                f"Error: {error.filename or 'the build failed'}: {error.strerror or error}."
            )

    def on_shutdown(self) -> None:
        if self._stop_serving:
            self._stop_serving()
        if self._build:
            self._build.end()

    # Last: to take over the watching of all that other plugins have asked for.
    @event_priority(LAST)
    def on_serve(
        self, server: LiveReloadServer, *, config: MkDocsConfig, builder: Callable[..., None]
    ) -> None:
        from mkdocs_knowledge.site.serve.server import take_over

        self._stop_serving = take_over(server, config, lambda: self._build, poll=self.options.poll)

    def _start_new_hooks(self, config: MkDocsConfig) -> None:
        """A server imports edited hooks again, and those have missed `on_startup`."""
        known, self._hooks = self._hooks, list(config["hooks"].values())
        for hook in self._hooks if self._live and known is not None else ():
            if hook not in (known or ()) and (start := getattr(hook, "on_startup", None)):
                start(command="serve", dirty=False)


def _place_in_template(error: Exception) -> str | None:
    """Jinja gives each template a frame in the traceback."""
    frames = reversed(extract_tb(error.__traceback__))
    places = (f"{f.filename}:{f.lineno}" for f in frames if f.filename.endswith((".html", ".xml")))
    return next(places, "a template" if isinstance(error, TemplateError) else None)


@contextmanager
def _as_configuration_error() -> Iterator[None]:
    """MkDocs prints its own errors without a traceback."""
    try:
        yield
    except UsageError as error:
        raise ConfigurationError(str(error)) from None
