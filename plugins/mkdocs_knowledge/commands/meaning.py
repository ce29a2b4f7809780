"""Where a link must lead after a move, if it is to mean what it did."""

from collections.abc import Iterable
from dataclasses import dataclass

from mkdocs_knowledge.commands.spelling import Change
from mkdocs_knowledge.commands.state import State
from mkdocs_knowledge.markup.document import Reference
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.listings import Listing, ListingKind
from mkdocs_knowledge.wiki.resolver import Target


@dataclass(frozen=True, slots=True)
class Meaning:
    """That of one link, to the readers of one note, in one view."""

    source: Article
    """As it is afterwards."""
    public: bool
    target: Target | None
    """As it was before. None where the site must go on showing no link."""

    def is_kept_by(self, reference: Reference, after: State) -> bool:
        return is_same(
            self.target, after.resolve(reference, self.source, public=self.public), after
        )


def meanings_of(
    reference: Reference, sources: Iterable[VaultPath], before: State, after: State
) -> list[Meaning]:
    """None for a broken link, which is free to find the note under its new name."""
    meanings = []
    for path in sources:
        old, new = before.source(path), after.source(after.move.of(path))
        if own := before.resolve(reference, old, public=False):
            if before.is_published(path):
                meanings.append(Meaning(new, True, before.resolve(reference, old, public=True)))
            meanings.append(Meaning(new, False, own))
    return [meaning for meaning in meanings if not _is_gone(meaning, after)]


def is_same(old: Target | None, new: Target | None, after: State) -> bool:
    if isinstance(old, Listing) and old.kind is ListingKind.FOLDER:
        wikis = (after.views.public, after.views.owner)
        folders = [wiki.listings.folders.get(after.move.of(old.name)) for wiki in wikis]
        return new is not None and any(new in (f, f.index) for f in folders if f)
    if isinstance(old, Listing):
        return isinstance(new, Listing) and (old.kind, old.name) == (new.kind, new.name)
    if old is None or new is None or isinstance(new, Listing):
        return old is new
    return after.move.of(old.path) == new.path


def path_of(target: Target, after: State) -> Change:
    if not isinstance(target, Listing):
        return Change(target.path, after.move.of(target.path))
    if target.kind is ListingKind.FOLDER:
        return Change(target.name, after.move.of(target.name))
    return Change(target.url.rstrip("/"), target.url.rstrip("/"))


def _is_gone(meaning: Meaning, after: State) -> bool:
    """A folder's listing ends when its last note leaves."""
    target, wiki = meaning.target, after.views.public if meaning.public else after.views.owner
    is_folder = isinstance(target, Listing) and target.kind is ListingKind.FOLDER
    return bool(target and is_folder and path_of(target, after).new not in wiki.listings.folders)
