"""What publishing a vault would change, compared with an earlier commit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mkdocs_knowledge.commands.sharing.editions import Broken, Edition, Published, read_edition
from mkdocs_knowledge.commands.sharing.revisions import find_commit, project_at
from mkdocs_knowledge.paths import VaultPath, fold, is_note, name_of
from mkdocs_knowledge.problems import UsageError, log_is_public
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.vault.overlap import OverlapIndex
from mkdocs_knowledge.wiki.urls import Url, encode, file_of
from mkdocs_knowledge.workspace import Workspace

_ENOUGH_OVERLAP = 1 / 3  # Of the shorter of two texts.


@dataclass(frozen=True, slots=True)
class File:
    path: VaultPath
    url: str
    title: str


@dataclass(frozen=True, slots=True)
class LostUrl:
    url: str
    moved_to: str | None


@dataclass(frozen=True, slots=True)
class BrokenLink:
    path: VaultPath
    url: str
    line: int
    target: str | None
    """None if it would name a private file."""


@dataclass(frozen=True)
class Changes:
    """Every URL is percent-encoded, and starts from the site's root."""

    base: str
    become_public: list[File]
    added: list[File]
    changed: list[File]
    removed: list[File]
    withdrawn: int
    """How many files turn private and are named nowhere, because the report may be public."""
    broken_urls: list[LostUrl]
    broken_links: list[BrokenLink]


def changes_since(project: Project, contexts: Sequence[str], revision: str) -> Changes:
    commit = find_commit(project, revision)
    now = read_edition(Workspace(project, contexts=contexts))
    with project_at(project, commit) as earlier:
        try:
            copy = earlier and Workspace(earlier, contexts=contexts, copy_of=project.docs)
            before = read_edition(copy) if copy else Edition()
        except UsageError as error:
            raise UsageError(f"The site at `{revision}` cannot be read. {error}") from None
    return _Comparison(before, now, discreet=log_is_public()).changes(commit)


class _Comparison:
    def __init__(self, before: Edition, now: Edition, *, discreet: bool) -> None:
        self._before, self._now = before, now
        self._new = now.files.keys() - before.files.keys()
        self._gone = before.files.keys() - now.files.keys()
        self._exposed = _exposed(self._new, before, now)
        withdrawn = _held_back(self._gone, now, before)
        self._moves = dict(self._find_moves(self._gone - withdrawn, self._new - self._exposed))
        self._unnamed = withdrawn if discreet else set()

    def changes(self, base: str) -> Changes:
        before, now = self._before.files, self._now.files
        # No marker shields an attachment, so each one that is new to the site deserves a look.
        fresh = {path for path in self._new - set(self._moves.values()) if not is_note(path)}
        kept = now.keys() & before.keys()
        earlier = {path: path for path in kept} | {new: old for old, new in self._moves.items()}
        opened = {new for new, old in earlier.items() if _shows_more(before[old], now[new])}
        fresh |= {path for path in self._new - earlier.keys() if now[path].disclosures}
        public, kept = self._exposed | fresh | opened, kept - opened
        return Changes(
            base=base,
            become_public=_files(now[path] for path in public),
            added=_files(now[path] for path in self._new - public),
            changed=_files(now[path] for path in kept if now[path].shown != before[path].shown),
            removed=_files(before[path] for path in self._gone - self._unnamed),
            withdrawn=len(self._unnamed),
            broken_urls=sorted(self._lost_urls(), key=lambda lost: lost.url),
            broken_links=sorted(self._broken_links(), key=lambda link: (link.path, link.line)),
        )

    def _find_moves(
        self, gone: set[VaultPath], new: set[VaultPath]
    ) -> Iterator[tuple[VaultPath, VaultPath]]:
        """A file has moved if exactly one new file has its content."""
        by_source = defaultdict(list)
        for path in new:
            by_source[self._now.files[path].source].append(path)
        for path in gone:
            if len(candidates := by_source[self._before.files[path].source]) == 1:
                yield path, candidates[0]

    def _lost_urls(self) -> Iterator[LostUrl]:
        urls: list[Url] = [*(file.url for file in self._now.files.values()), *self._now.listings]
        served = set(map(file_of, [*urls, *self._now.forwarded]))
        for path, file in self._before.files.items():
            if file_of(file.url) in served or path in self._unnamed or path in self._now.redirected:
                continue
            successor = self._now.files.get(self._moves.get(path, path))
            yield LostUrl(encode(file.url), encode(successor.url) if successor else None)
        for url, members in self._before.listings.items():
            if file_of(url) not in served and not members <= self._unnamed:
                yield LostUrl(encode(url), None)

    def _broken_links(self) -> Iterator[BrokenLink]:
        known = {_key(self._moves.get(link.path, link.path), link) for link in self._before.broken}
        for link in self._now.broken:
            if _key(link.path, link) not in known:
                target = "#".join(filter(None, [link.reference.target, link.reference.fragment]))
                url = encode(self._now.files[link.path].url)
                yield BrokenLink(link.path, url, link.line, None if link.withheld else target)


def _shows_more(before: Published, now: Published) -> bool:
    return bool(now.disclosures - before.disclosures) or now.unlisted < before.unlisted


def _exposed(new: set[VaultPath], before: Edition, now: Edition) -> set[VaultPath]:
    """Return the new files that were private. In doubt a file was, since that asks for a look."""
    names = {fold(name_of(path)) for path in before.unpublished.keys() - now.unpublished.keys()}
    sources = {file.source for file in before.unpublished.values()}
    alike = {p for p in new if fold(name_of(p)) in names or now.files[p].source in sources}
    return alike | _held_back(new - alike, before, now)


def _held_back(published: set[VaultPath], other: Edition, own: Edition) -> set[VaultPath]:
    """Return those that the other edition holds back: in their place, or moved and edited."""
    held = {path: file for path, file in other.unpublished.items() if path not in own.unpublished}
    index = OverlapIndex({path: file.shingles for path, file in held.items()})
    sources = {file.source for file in held.values()}
    attachments = {(fold(name_of(path)), file.size) for path, file in held.items() if file.size}

    def is_held(file: Published) -> bool:
        if file.source in sources or (fold(name_of(file.path)), file.size) in attachments:
            return True
        shared = index.shared_with(file.shingles).items()
        sizes = ((n, min(len(file.shingles), len(index.texts[path]))) for path, n in shared)
        return any(count > 1 and count >= size * _ENOUGH_OVERLAP for count, size in sizes)

    return {path for path in published if path in held or is_held(own.files[path])}


def _key(path: VaultPath, link: Broken) -> tuple[VaultPath, str, str]:
    return path, link.reference.target, link.reference.fragment


def _files(files: Iterable[Published]) -> list[File]:
    ordered = sorted(files, key=lambda file: (not is_note(file.path), file.path))
    return [File(file.path, encode(file.url), file.title) for file in ordered]
