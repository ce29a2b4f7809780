"""The vault as an agent sees it. Every tool goes through here, so none can see more."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from mkdocs_knowledge.commands.sharing.bundle import shared_note
from mkdocs_knowledge.ingest.homes import Home, home_in
from mkdocs_knowledge.memory.lessons.library import Library
from mkdocs_knowledge.memory.lessons.sources import OwnersFiles
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.search.service.finder import Finder
from mkdocs_knowledge.search.service.naming import article_named
from mkdocs_knowledge.site.survey import Survey
from mkdocs_knowledge.vault.discovery import VaultEntry
from mkdocs_knowledge.wiki.articles import Article


class View:
    """Each method looks at the disk and the settings anew, so an edit shows at once."""

    def __init__(self, project: Project, contexts: Sequence[str], *, private: bool) -> None:
        self._project = project
        self.private, self._contexts = private, tuple(contexts)
        self._finder: Finder | None = None
        self._published = _Published()
        self._library = Library(self._published)
        self._scope()  # Wrong settings stop the server before a client waits for it.

    def finder(self) -> Finder:
        project = self._project.found_again()
        if self._finder and project == self._project:
            self._finder.refresh()
        else:
            self._finder = Finder(project, contexts=self._contexts, shareable=not self.private)
            self._project = project
        return self._finder

    def survey(self) -> Survey:
        return self.finder().survey()

    def note(self, name: str) -> tuple[Article, Survey]:
        survey = self.survey()
        return article_named(name, survey), survey

    def text(self, article: Article, survey: Survey) -> str:
        """The file itself for its owner's agent, and else what an export would hold."""
        on_disk = self.private and survey.reader.unsealed_text(VaultEntry(article.path))
        return on_disk if isinstance(on_disk, str) else shared_note(article, survey)

    def library(self) -> Library:
        if self.private:
            self._library.source = OwnersFiles(*self._scope())
        else:
            self._published.follow(self.survey())
        return self._library

    def home(self) -> Home:
        """Raises UsageError if the view has several contexts."""
        return home_in(*self._scope())

    def _scope(self) -> tuple[Path, Scope]:
        project = self._project.found_again()
        return project.docs, project.scope(self._contexts)


class _Published:
    """A source of lessons and patterns."""

    def __init__(self) -> None:
        self._survey: Survey | None = None
        self._texts: dict[VaultPath, str] = {}

    def follow(self, survey: Survey) -> None:
        if survey is not self._survey:
            self._survey, self._texts = survey, {}

    def paths(self) -> Iterable[VaultPath]:
        return {article.path for article in self._survey.wiki.listed} if self._survey else ()

    def text(self, path: VaultPath) -> str | None:
        article = self._survey.wiki.articles.get(path) if self._survey else None
        if path not in self._texts and self._survey and article:
            self._texts[path] = shared_note(article, self._survey)
        return self._texts.get(path)
