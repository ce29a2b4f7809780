"""The two ways to see a vault: as its site shows it, and as its owner has it.

A link can lead to another note in each, because a private note can shadow a published one.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.vault.history import CommitDates
from mkdocs_knowledge.vault.notes import Note, PrivateNote
from mkdocs_knowledge.wiki.articles import Article, Attachment
from mkdocs_knowledge.wiki.documents import DocumentCache
from mkdocs_knowledge.wiki.loader import ArticleLoader
from mkdocs_knowledge.wiki.urls import Url
from mkdocs_knowledge.wiki.wiki import Wiki
from mkdocs_knowledge.workspace import Workspace


@dataclass(frozen=True)
class Views:
    public: Wiki
    owner: Wiki
    """It shares its published articles with the other."""
    private_problems: tuple[Problem, ...] = ()

    def home_of(self, article: Article) -> Wiki:
        """The view in which an article's readers follow its links."""
        return self.public if article.path in self.public.articles else self.owner


def open_views(workspace: Workspace, *, private: bool = True) -> Views:
    """Add the private notes to a public workspace, which is quicker than opening a second one."""
    public, withheld = workspace.wiki, workspace.vault.withheld
    wanted = [file for file in workspace.reader.files if private and file.path in withheld]
    read = workspace.reader.for_owner().read_many(wanted)
    notes = {note.path: as_private(note) for note in read if isinstance(note, Note)}
    # What another plugin has dropped is no more published than what we withhold.
    dropped = workspace.vault.notes.keys() - public.articles.keys() if private else ()
    notes |= {path: as_private(workspace.vault.notes[path]) for path in dropped}
    files = [path for path in read if isinstance(path, str)]
    if not (notes or files or (private and workspace.vault.guarded)):
        return Views(public, public)
    reading = reading_of(workspace, {**workspace.vault.notes, **notes})
    reading.parse_ahead(DocumentCache(workspace.cache("private-documents")), only=notes.keys())
    articles = [reading.article(reading.notes[path], reading.urls[path], None) for path in notes]
    problems = tuple(problem for problem in reading.problems() if problem.path in notes)
    return Views(public, with_private(public, articles, files), problems)


def with_private(public: Wiki, articles: Iterable[Article], files: Iterable[VaultPath]) -> Wiki:
    attachments = [Attachment(path, Url(path)) for path in (*public.attachments, *files)]
    site = replace(public.layout, guarded=frozenset())  # An editor finds them all by name.
    return Wiki([*public.articles.values(), *articles], attachments, site)


def reading_of(workspace: Workspace, notes: Mapping[VaultPath, Note]) -> ArticleLoader:
    return ArticleLoader(
        workspace.config, workspace.scope, replace(workspace.vault, notes=notes), CommitDates({})
    )


def as_private(note: Note) -> PrivateNote:
    return PrivateNote(**vars(note))
