"""The direct way of building: MkDocs copies the theme's files, and we make all the rest."""

from collections.abc import Mapping
from dataclasses import replace

from jinja2 import Environment
from mkdocs.structure.files import Files

from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.site.context import BuildContext
from mkdocs_knowledge.site.mkdocs.files import theme_files
from mkdocs_knowledge.site.mkdocs.note_pages import NotePages
from mkdocs_knowledge.site.model import Site
from mkdocs_knowledge.site.output import Output
from mkdocs_knowledge.site.rendering import TemplateEnvironment
from mkdocs_knowledge.site.report import Progress, Summary, summarise
from mkdocs_knowledge.site.survey import Survey, SurveyedError, survey
from mkdocs_knowledge.site.theme.template_cache import CompiledTemplates
from mkdocs_knowledge.site.writer import write_site
from mkdocs_knowledge.vault.changes import Tracker
from mkdocs_knowledge.vault.history import GitDates
from mkdocs_knowledge.vault.notes import Note
from mkdocs_knowledge.wiki.diagnostics import find_problems
from mkdocs_knowledge.wiki.flavors import Engines
from mkdocs_knowledge.wiki.loader import ArticleLoader, documents_of
from mkdocs_knowledge.wiki.urls import Url
from mkdocs_knowledge.wiki.wiki import Wiki
from mkdocs_knowledge.wiki.withheld import WithheldNames


class DirectBuild:
    edition: Site
    _templates: TemplateEnvironment

    def __init__(
        self, setup: BuildContext, files: Files, output: Output, progress: Progress
    ) -> None:
        self.setup, self._output, self._progress = setup, output, progress
        self.theme = {file.src_uri: file for file in theme_files(files, setup.config)}
        self._tracker = Tracker(setup.root, owner=setup.invocation.private, language=setup.language)
        self._historian = GitDates(setup.root, setup.scope)
        self._documents, self._note_pages = documents_of(setup), NotePages(setup)
        self._engines = Engines(setup.config, setup.options, setup.flavor)
        self._problems: list[Problem] | None = None
        # MkDocs has no pages to put in these.
        self._nav, setup.config.nav = setup.config.nav, None
        setup.config.theme.static_templates = set()

    def start(self, env: Environment) -> None:
        env.bytecode_cache = CompiledTemplates()
        self._templates = TemplateEnvironment(env, self.setup)
        self.refresh()
        if self.setup.invocation.survey:
            raise SurveyedError(self._survey())

    def refresh(self) -> bool:
        """Bring the edition up to date with the vault, and say whether that changed it."""
        setup = self.setup
        engines = Engines(setup.config, setup.options, setup.flavor)  # Obsidian's settings count.
        scope = setup.project.scope(setup.invocation.contexts, setup.settings)
        edited, committed = self._tracker.refresh(scope), self._historian.refresh()
        if not (edited or committed or engines.pure != self._engines.pure):
            return False
        if committed:
            self._note_pages = NotePages(setup)  # A commit can change the dates of any note.
        self._engines, vault = engines, self._tracker.vault
        reading = ArticleLoader(setup, vault, engines, self._historian.history)
        self._progress.start("ArticleLoader", len(vault.notes))
        reading.parse_ahead(self._documents, self._progress.advance)
        self._progress.clear()
        self.edition = Site(
            setup, vault, reading, self._note_pages, self.theme, self._templates, self._nav
        )
        return True

    def write(self, files: Files) -> None:
        """Write all but the theme's files, and take those that are not wanted out of `files`."""
        edition = self.edition
        attachments = {file for file, _ in edition.attachments()}
        for file in list(files):
            if file.src_uri in attachments or file.src_uri.startswith(
                edition.publishing.unused_libraries
            ):
                files.remove(file)
        self._progress.start("Writing", len(edition.pages))
        self._problems = write_site(
            self.setup, edition, self._output, self.withheld_names(), self._progress.advance
        )

    @property
    def wiki(self) -> Wiki:
        return self.edition.wiki

    @property
    def notes_on_disk(self) -> Mapping[VaultPath, Note]:
        return self.edition.vault.notes

    def withheld_names(self) -> WithheldNames:
        return WithheldNames(self.edition.vault.withheld)

    def input_problems(self) -> list[Problem]:
        edition = self.edition
        return [*edition.nav_problems, *edition.vault.problems, *edition.reading.problems()]

    def finish(self) -> Summary:
        edition = self.edition
        published = sum(1 for _ in edition.attachments())
        if self._problems is None:  # A server has linked no page yet.
            self._problems = list(find_problems(edition.wiki, self.withheld_names()))
        problems = [*self.input_problems(), *self._problems]
        return summarise(self.setup, edition.vault, edition.wiki, published, problems)

    def _survey(self) -> Survey:
        edition = self.edition
        found = survey(
            self.setup,
            self._tracker.reader,
            self._engines,
            edition.vault,
            edition.wiki,
            {path: Url(path) for path in edition.wanted},
            self.input_problems(),
        )
        return replace(found, again=self._survey_again)

    def _survey_again(self) -> Survey:
        self.refresh()
        return self._survey()
