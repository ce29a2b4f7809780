"""Writes an edition to the output folder, on every core."""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import msgspec

from mkdocs_knowledge.cache import Cache
from mkdocs_knowledge.site.data import MAKERS, Maker
from mkdocs_knowledge.site.edition import THEME_PAGES, Edition
from mkdocs_knowledge.site.fingerprints import Fingerprints, sealed
from mkdocs_knowledge.site.output import discard_aside, take_back
from mkdocs_knowledge.site.setup import Setup
from mkdocs_knowledge.vault.problems import Problem
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.findings import find_problems
from mkdocs_knowledge.wiki.withheld import WithheldNames
from mkdocs_knowledge.workers import can_fork, spread

_FEWEST_PAGES, _MOST_PAGES = 25, 100
"""In one job. A small site needs small jobs to keep every core busy to the end."""
_SEALS = "seals"
_BUFFER = 4096  # Given a size, `open` does not ask whether the file is a terminal.


@dataclass(frozen=True)
class _Done:
    problems: Sequence[Problem] = ()
    seals: Mapping[str, bytes] = field(default_factory=dict)
    """By their pages' files."""


def write_edition(
    setup: Setup, edition: Edition, withheld: WithheldNames, advance: Callable[[int], None]
) -> list[Problem]:
    """Return the problems of the articles, which come to light as they are linked."""
    take_back(setup.site, edition.pages.keys())
    for file, source in edition.attachments():
        (setup.site / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, setup.site / file)
    edition.expect_every_page()
    cache = Cache("pages", str(setup.root.resolve()), *sorted(setup.scope.chosen))
    stored = cache.read(_SEALS)
    writer = _Writer(setup, edition, withheld, msgspec.msgpack.decode(stored) if stored else {})
    for file in THEME_PAGES:  # This also compiles the theme's templates, once for all the workers.
        writer.put(file, edition.theme_page(file))
    files = list(edition.pages)
    size = min(max(len(files) // 16, _FEWEST_PAGES), _MOST_PAGES)
    jobs: list[Callable[[], _Done]] = [partial(writer.data, maker) for maker in MAKERS]
    jobs.append(writer.discard)
    jobs += [partial(writer.pages, files[at : at + size]) for at in range(0, len(files), size)]
    # An edition is too large to send to a spawned worker.
    each = spread if can_fork() and len(files) > _MOST_PAGES else map
    problems, seals = list[Problem](), dict[str, bytes]()
    for done in each(lambda number: jobs[number](), range(len(jobs))):
        problems += done.problems
        seals |= done.seals
        advance(size)
    cache.update({_SEALS: msgspec.msgpack.encode(seals)})
    return problems


class _Writer:
    def __init__(
        self, setup: Setup, edition: Edition, withheld: WithheldNames, seals: Mapping[str, bytes]
    ) -> None:
        """`seals` are those of the last build."""
        self._setup, self._edition, self._withheld, self._seals = setup, edition, withheld, seals
        self._folder, self._fingerprints = f"{setup.site}/", Fingerprints(setup, edition)

    def discard(self) -> _Done:
        discard_aside(self._setup.site)
        return _Done()

    def data(self, maker: Maker) -> _Done:
        for file, content in self._edition.publishing.data(maker).items():
            self.put(file, content)
        return _Done()

    def pages(self, files: Sequence[str]) -> _Done:
        edition, seals, articles = self._edition, {}, []
        for file in files:
            if isinstance(subject := edition.pages[file][1], Article):
                articles.append(subject)
                seals[file] = self._note(file, subject)
            else:
                self.put(file, edition.page(file))
        found = find_problems(edition.wiki, self._withheld, articles)
        return _Done([*found, *edition.publishing.problems], seals)

    def put(self, file: str, content: bytes) -> None:
        if _read(self._folder + file) != content:
            _write(self._folder + file, content)

    def _note(self, file: str, article: Article) -> bytes:
        """Its seal. A page whose making showed a problem gets none, so that it does so again."""
        fingerprint, old = self._fingerprints.of(article), _read(self._folder + file)
        if old and (seal := sealed(fingerprint, old)) == self._seals.get(file):
            return seal
        problems = self._edition.publishing.problems
        known, page = len(problems), self._edition.page(file)
        if page != old:
            _write(self._folder + file, page)
        return sealed(fingerprint, page) if len(problems) == known else b""


def _read(file: str) -> bytes | None:
    try:
        with open(file, "rb", buffering=0) as stream:
            return stream.read()
    except FileNotFoundError:
        return None


def _write(file: str, content: bytes) -> None:
    folder = file.rpartition("/")[0]
    try:
        os.mkdir(folder)  # Most pages have one of their own.
    except FileExistsError:
        with suppress(FileNotFoundError):
            os.unlink(file)  # It may be a hard link from a copy of the site.
    except FileNotFoundError:
        os.makedirs(folder, exist_ok=True)
    with open(file, "wb", buffering=_BUFFER) as stream:
        stream.write(content)
