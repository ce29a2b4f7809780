"""The vault as an agent sees it. Every tool goes through here, so none can see more."""

from collections.abc import Iterable, Sequence

from mkdocs_knowledge.commands.export.bundle import shared_note
from mkdocs_knowledge.contexts import Context, context_in
from mkdocs_knowledge.memory.lessons.library import DiskSource, Library
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.project.discovery import VaultEntry
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.search.service.finder import Finder, article_named
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.workspace import Workspace


class AgentView:
    """Gives the tools the notes that an agent may see, refreshed from disk at each call."""

    def __init__(self, project: Project, contexts: Sequence[str], *, private: bool) -> None:
        self._project = project
        self.private, self._contexts = private, tuple(contexts)
        self._finder: Finder | None = None
        self._published = _PublishedNotes()
        self._library = Library(self._published)
        project.scope(contexts)  # Wrong settings stop the server before a client waits for it.

    def finder(self) -> Finder:
        project = self._project.found_again()
        if self._finder and project == self._project:
            self._finder.refresh()
        else:
            self._finder = Finder(project, contexts=self._contexts, shareable=not self.private)
            self._project = project
        return self._finder

    def workspace(self) -> Workspace:
        return self.finder().workspace()

    def note(self, name: str) -> tuple[Article, Workspace]:
        workspace = self.workspace()
        return article_named(name, workspace), workspace

    def text(self, article: Article, workspace: Workspace) -> str:
        """Return the file itself in a private view, and else what an export would hold."""
        on_disk = self.private and workspace.reader.read_private_text(VaultEntry(article.path))
        return on_disk if isinstance(on_disk, str) else shared_note(article, workspace)

    def library(self) -> Library:
        if self.private:
            self._library.source = DiskSource(self._project.found_again(), self._contexts)
        else:
            self._published.update(self.workspace())
        return self._library

    def context(self) -> Context:
        """Return the context to write to. Raise UsageError if the view has several."""
        project = self._project.found_again()
        return context_in(project, project.scope(self._contexts))


class _PublishedNotes:
    """The published notes as an export would have them, as a source of lessons and patterns."""

    def __init__(self) -> None:
        self._workspace: Workspace | None = None
        self._version = ""
        self._texts: dict[VaultPath, str] = {}

    def update(self, workspace: Workspace) -> None:
        if workspace.version != self._version:
            self._version, self._texts = workspace.version, {}
        self._workspace = workspace

    def paths(self) -> Iterable[VaultPath]:
        return {article.path for article in self._workspace.wiki.listed} if self._workspace else ()

    def text(self, path: VaultPath) -> str | None:
        article = self._workspace.wiki.articles.get(path) if self._workspace else None
        if path not in self._texts and self._workspace and article:
            self._texts[path] = shared_note(article, self._workspace)
        return self._texts.get(path)
