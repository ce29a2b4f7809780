"""The vault as an agent sees it. Every tool goes through here, so none can see more."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from mkdocs_knowledge.commands.export.bundle import shared_note
from mkdocs_knowledge.contexts import Context, context_in
from mkdocs_knowledge.mcp.guard import Change, Guard
from mkdocs_knowledge.memory.lessons.library import DiskSource, Library
from mkdocs_knowledge.paths import VaultPath, fold, is_markdown, stem
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.discovery import VaultEntry
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.search.service.finder import Finder, article_named
from mkdocs_knowledge.storage.cache import Cache, digest
from mkdocs_knowledge.storage.formats import checksum
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.workspace import Workspace


def version_of(content: bytes) -> str:
    return checksum(content)[-16:]


class AgentView:
    """Gives the tools the notes that an agent may see, refreshed from disk at each call."""

    def __init__(
        self,
        project: Project,
        contexts: Sequence[str],
        *,
        private: bool,
        writes_published: bool = False,
    ) -> None:
        if writes_published and not private:
            raise UsageError(
                "`--write-published` needs `--private`: an edit is made to the file itself, "
                "with its comments and its links to private notes."
            )
        self._project, self.guard = project, Guard(allows_published=writes_published)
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
            self._published.update(self.workspace(), self.own_notes())
        return self._library

    def context(self) -> Context:
        """Return the context to write to. Raise UsageError if the view has several."""
        project = self._project.found_again()
        return context_in(project, project.scope(self._contexts))

    def record(self, path: VaultPath, content: bytes) -> None:
        """Note what an agent without `--private` has written, so that it may read that back."""
        if not self.private:
            self._written("notes").add({path: version_of(content).encode()})

    def record_entry(self, entry: str, text: str) -> None:
        if not self.private:
            self._written("entries").add({_entry_key(entry, text): b""})

    def shows_entry(self, entry: str, text: str) -> bool:
        return self.private or self._written("entries").read(_entry_key(entry, text)) is not None

    def own_notes(self) -> dict[VaultPath, bytes]:
        """Return the recorded notes that nobody has changed since, and so hold nothing private."""
        found: dict[VaultPath, bytes] = {}
        versions = {} if self.private else self._written("notes").read_all()
        for path, version in versions.items():
            with suppress(OSError):
                content = (self._project.docs / path).read_bytes()
                if version_of(content).encode() == version:
                    found[VaultPath(path)] = content
        return found

    def own_note(self, name: str) -> tuple[VaultPath, bytes] | None:
        """Find a recorded note by its path, or by a name that no published note has."""
        bare, own = name.strip().removeprefix("[[").removesuffix("]]"), self.own_notes()
        paths = [path for path in own if path in (bare, f"{bare}.md")]
        paths = paths or sorted(path for path in own if fold(stem(path)) == fold(bare))
        if not paths or ("/" not in bare and self.workspace().wiki.article_named(bare)):
            return None
        return paths[0], own[paths[0]]

    def shows(self, path: str) -> bool:
        return path in self.workspace().wiki.articles or path in self.own_notes()

    def writable(self, name: str) -> VaultPath:
        """Return the path of a note whose file the agent can read as it is."""
        own, context = self.own_note(name), self.context()
        path = own[0] if own else self.note(name)[0].path
        if not own and not self.private:
            raise UsageError(f"{path} is published, so a change needs `--write-published`.")
        file = context.root / path
        if not (is_markdown(path) and file.is_file() and file.resolve() == file):
            raise UsageError(f"{path} is no plain Markdown file, so only its owner can change it.")
        return context.checked(path)

    def is_published(self, path: VaultPath) -> bool:
        sites = self.guard.sites(self._project.found_again(), self._contexts)
        return any(path in site.on_disk.notes for site in sites)

    def approve(self, change: Change) -> None:
        """Raise UsageError if a change would do harm. The error names only what the view has."""
        for harm in self.guard.harms(self._project.found_again(), self._contexts, change):
            place = f" ({harm.path})" if self.shows(harm.path) else ""
            raise UsageError(f"Nothing was written, because this would {harm.cause}{place}.")

    def _written(self, kind: str) -> Cache:
        return Cache(
            f"agent-{kind}", repr(self._project), *self._project.scope(self._contexts).chosen
        )


def _entry_key(entry: str, text: str) -> str:
    return digest(entry, *text.split())


class _PublishedNotes:
    """The published notes as an export has them, and the agent's own, as a source of lessons."""

    def __init__(self) -> None:
        self._workspace: Workspace | None = None
        self._version = ""
        self._texts: dict[VaultPath, str] = {}
        self._own: Mapping[VaultPath, bytes] = {}

    def update(self, workspace: Workspace, own: Mapping[VaultPath, bytes]) -> None:
        if workspace.version != self._version:
            self._version, self._texts = workspace.version, {}
        self._workspace, self._own = workspace, own

    def paths(self) -> Iterable[VaultPath]:
        listed = self._workspace.wiki.listed if self._workspace else ()
        return {*self._own, *(article.path for article in listed)}

    def text(self, path: VaultPath) -> str | None:
        if path in self._own:
            return decode(self._own[path])
        article = self._workspace.wiki.articles.get(path) if self._workspace else None
        if path not in self._texts and self._workspace and article:
            self._texts[path] = shared_note(article, self._workspace)
        return self._texts.get(path)
