"""One run's hands on one context: every write passes here, and is noted for the commit."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from mkdocs_knowledge.contexts import IGNORE_ALL, UNTRACKED, Context, IgnoredPaths
from mkdocs_knowledge.ingest.catalogue import Card, Catalogue
from mkdocs_knowledge.ingest.config import Config
from mkdocs_knowledge.ingest.git import Repository, commit_message
from mkdocs_knowledge.ingest.outcomes import Outcome
from mkdocs_knowledge.paths import VaultPath, fold, folder_of, name_of
from mkdocs_knowledge.problems import private_problem
from mkdocs_knowledge.project.discovery import GITIGNORE
from mkdocs_knowledge.storage import atomic
from mkdocs_knowledge.storage.git import GitError
from mkdocs_knowledge.text.encoding import UneditableError
from mkdocs_knowledge.text.filenames import numbered


class Desk:
    """In a dry run nothing reaches the disk, and all else goes on as if it had."""

    def __init__(self, home: Context, config: Config, *, dry: bool, commits: bool) -> None:
        self.home, self.config, self.dry = home, config, dry
        self.catalogue = Catalogue(home)
        self.ignored = IgnoredPaths(home)
        self.outcome = Outcome(home.name, "")
        commits = commits and config.settings.git.auto_commit and not dry
        self._repository = Repository.holding(home.root) if commits else None
        self._touched: set[VaultPath] = set()
        self._wholly_ours: set[VaultPath] = set()
        self._swept: set[VaultPath] = set()

    def begin(self, source: str) -> Outcome:
        self.outcome = Outcome(self.home.name, source)
        return self.outcome

    def reserve(self, names: Iterable[str], *, ignored: bool = False) -> VaultPath:
        """Return the first free one of these names, or for `ignored` text one that git ignores."""
        paths = (self.home.place(n) for n in names if fold(self.home.path(n)) not in self._taken)
        path = next(path for path in paths if not (self.home.root / path).exists())
        if ignored and not self.ignored.path(path):
            self.ignore(UNTRACKED)
            start, _, ending = name_of(path).rpartition(".")
            return self.reserve(numbered(f"{UNTRACKED}/{start}", f".{ending}"))
        self._taken.add(fold(path))
        return path

    def ignore(self, folder: str) -> None:
        """Make git ignore a folder that holds only files of ours."""
        self.create(self.home.place(f"{folder}/{GITIGNORE}"), IGNORE_ALL)

    def create(self, path: VaultPath, data: bytes) -> bool:
        """False if there is such a file already."""
        card = self.catalogue.card(path, data)
        if self.dry:
            is_new = not (self.home.root / path).exists()
        else:
            self._sweep(path)
            is_new = atomic.create_file(self.home.root / path, data)
        if is_new:
            self._record(path, card)
        return is_new

    def create_note(self, path: VaultPath, data: bytes) -> None:
        if not self.create(path, data):
            raise UneditableError("its name was taken during the run. Run the command again")

    def replace(self, path: VaultPath, old: bytes, new: bytes) -> None:
        """Refused if a person has saved the file since it was read."""
        if new == old:
            return
        card = self.catalogue.card(path, new)
        if not self.dry:
            if (self.home.root / path).read_bytes() != old:
                raise UneditableError("it was edited during the run. Run the command again")
            self._sweep(path)
            atomic.replace_file(self.home.root / path, new)
        self._record(path, card)

    def put(self, path: VaultPath, data: bytes) -> None:
        """Write a file that is nobody's but ours."""
        self.adopt(path)
        if not self.create(path, data):
            self.replace(path, (self.home.root / path).read_bytes(), data)

    def move(self, old: VaultPath, new: VaultPath) -> None:
        if not self.dry:
            atomic.rename(self.home.root / old, self.home.root / new)
        self.catalogue.moved(old, new)
        self._touched |= {old, new}

    def remove(self, path: VaultPath) -> None:
        if not self.dry:
            (self.home.root / path).unlink(missing_ok=True)
        self.catalogue.forget(path)
        self._touched.add(path)

    def adopt(self, path: VaultPath) -> None:
        """Take into the next commit a file that an earlier run wrote."""
        self._touched.add(path)
        self._wholly_ours.add(path)

    def fail(self, place: str, cause: str, remedy: str, detail: str = "") -> None:
        self.outcome.errors.append(
            private_problem(*map(self.config.redact, (place, cause, remedy, detail)))
        )

    def warn(self, place: str, cause: str, remedy: str, detail: str = "") -> None:
        self.outcome.warnings.append(
            private_problem(*map(self.config.redact, (place, cause, remedy, detail)))
        )

    @contextmanager
    def attempt(self, place: str) -> Iterator[None]:
        """One file that cannot be written stops no other."""
        try:
            yield
        except OSError as error:
            self.fail(
                place, f"it cannot be stored ({error.strerror})", "Check the file and the disk"
            )
        except UneditableError as error:
            cause, _, remedy = str(error).rpartition(". ")
            self.fail(place, cause, remedy)

    def commit(self, action: str) -> None:
        touched, self._touched, outcome = self._touched, set(), self.outcome
        if not self._repository or not touched:
            return
        try:
            if paths := self._repository.changed(touched, self._wholly_ours):
                count = len(self.catalogue.cards.keys() & paths)
                source = self.config.redact(outcome.source)
                message = commit_message(self.home.name, action, count, source)
                outcome.commit = self._repository.commit(paths, message)
        except GitError as error:
            self.warn(
                outcome.source, "git did not commit", "Commit the files yourself", error.cause
            )

    @cached_property
    def _taken(self) -> set[str]:
        return set(map(fold, self.catalogue.files))

    def _record(self, path: VaultPath, card: Card | None) -> None:
        self._touched.add(path)
        if card:
            self.catalogue.add(card)

    def _sweep(self, path: VaultPath) -> None:
        """A killed run leaves its last write behind. `capture` writes into the inbox unlocked."""
        if (folder := folder_of(path)) not in self._swept and not self.home.in_inbox(path):
            self._swept.add(folder)
            atomic.remove_unfinished(self.home.root / folder)
