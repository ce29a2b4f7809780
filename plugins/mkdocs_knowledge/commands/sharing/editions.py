"""What one state of a vault publishes, reduced to what two states are compared by."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field

from mkdocs_knowledge.commands.sharing.bundle import attachment_contents
from mkdocs_knowledge.markup.document import Reference
from mkdocs_knowledge.paths import VaultPath, name_of
from mkdocs_knowledge.storage.formats import checksum
from mkdocs_knowledge.storage.workers import forked_map
from mkdocs_knowledge.vault.notes import Note
from mkdocs_knowledge.vault.overlap import Shingles, shingles
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.diagnostics import broken_references
from mkdocs_knowledge.wiki.listings import Listing
from mkdocs_knowledge.wiki.properties import shown_properties
from mkdocs_knowledge.wiki.slots import Linker
from mkdocs_knowledge.wiki.urls import Url
from mkdocs_knowledge.wiki.withheld import WithheldNames
from mkdocs_knowledge.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Published:
    path: VaultPath
    url: Url
    title: str
    shown: str
    """A digest of what readers see, embedded notes included."""
    source: str
    """A digest of its own content, by which it is known after a move."""
    shingles: Shingles = frozenset()
    """By which a note is known after an edit."""
    disclosures: frozenset[str] = frozenset()
    unlisted: bool = False
    size: int | None = None


@dataclass(frozen=True, slots=True)
class Unpublished:
    source: str | None
    """A digest of a note's text, if it has any."""
    shingles: Shingles = frozenset()
    size: int | None = None
    """That of an attachment."""


@dataclass(frozen=True, slots=True)
class Broken:
    path: VaultPath
    line: int
    reference: Reference
    withheld: bool
    """Whether it names a withheld file."""


@dataclass(frozen=True)
class Edition:
    """The empty one is a site that does not exist yet."""

    files: Mapping[VaultPath, Published] = field(default_factory=dict)
    unpublished: Mapping[VaultPath, Unpublished] = field(default_factory=dict)
    listings: Mapping[Url, Set[VaultPath]] = field(default_factory=dict)
    """Each generated page, with the notes that it is there for."""
    redirected: Set[str] = frozenset()
    """The paths of former pages, whose addresses mkdocs-redirects keeps alive."""
    forwarded: Set[Url] = frozenset()
    """The old URLs that `redirect_from` keeps alive."""
    broken: tuple[Broken, ...] = ()


def read_edition(workspace: Workspace) -> Edition:
    wiki, vault, linker = workspace.wiki, workspace.vault, Linker(workspace.wiki)
    pages = forked_map(
        lambda article: _page(article, linker, workspace), list(wiki.articles.values())
    )
    files = {page.path: page for page in pages}
    for path, content in attachment_contents(workspace).items():
        shown = checksum(content)
        url, size = workspace.publication.attachments[path], _size(path, workspace)
        files[path] = Published(path, url, name_of(path), shown, shown, size=size)
    unpublished = (vault.withheld.keys() | vault.attachments) - files.keys()
    listed = ((listing, set(_members(listing))) for listing in wiki.listings.generated())
    return Edition(
        files=files,
        unpublished={path: _unpublished(path, workspace) for path in unpublished},
        listings={url: members for listing, members in listed for url in listing.pages},
        redirected=set(workspace.config.redirected),
        forwarded=set(wiki.redirects.pages),
        broken=tuple(_broken(workspace)),
    )


def _page(article: Article, linker: Linker, workspace: Workspace) -> Published:
    html, _ = linker.render(article)
    shown = repr(
        (article.url, article.title, shown_properties(article, workspace.publication), html)
    )
    return Published(
        path=article.path,
        url=article.url,
        title=article.title,
        shown=checksum(shown.encode()),
        source=_source(article.note),
        shingles=shingles(article.note.body),
        disclosures=article.note.properties.disclosures,
        unlisted=article.note.properties.unlisted,
    )


def _source(note: Note) -> str:
    return checksum(note.body.strip().encode())


def _unpublished(path: VaultPath, workspace: Workspace) -> Unpublished:
    if note := workspace.reader.unseal(path):
        return Unpublished(_source(note) if note.body.strip() else None, shingles(note.body))
    return Unpublished(None, size=_size(path, workspace))


def _size(path: VaultPath, workspace: Workspace) -> int | None:
    return file.stat().st_size if (file := workspace.root / path).is_file() else None


def _members(listing: Listing) -> Iterator[VaultPath]:
    yield from (article.path for article in (*listing.articles, listing.index) if article)
    for child in listing.children:
        yield from _members(child)


def _broken(workspace: Workspace) -> Iterator[Broken]:
    withheld = WithheldNames(workspace.vault.withheld)
    for path, article in workspace.wiki.articles.items():
        for reference, line, target in broken_references(workspace.wiki, article):
            is_withheld = not target and withheld.find(reference, path) is not None
            yield Broken(path, line, reference, is_withheld)
