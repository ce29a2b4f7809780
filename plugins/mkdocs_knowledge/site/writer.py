"""Writes an edition to the output folder, on every core."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import msgspec

from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.site.context import BuildContext
from mkdocs_knowledge.site.emitters.search import MAKERS, Maker
from mkdocs_knowledge.site.fingerprints import Fingerprints, sealed
from mkdocs_knowledge.site.model import THEME_PAGES, Site
from mkdocs_knowledge.site.output import Output
from mkdocs_knowledge.storage.cache import Cache
from mkdocs_knowledge.storage.workers import can_fork, spread
from mkdocs_knowledge.vault.photos import copy_without_location
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.diagnostics import find_problems
from mkdocs_knowledge.wiki.withheld import WithheldNames

_FEWEST_PAGES, _MOST_PAGES = 25, 100
"""In one job. A small site needs small jobs to keep every core busy to the end."""
_SEALS = "seals"
_BUFFER = 4096  # Given a size, `open` does not ask whether the file is a terminal.


@dataclass(frozen=True)
class _Done:
    problems: Sequence[Problem] = ()
    seals: Mapping[str, bytes] = field(default_factory=dict)
    """By their pages' files."""
    kept: Sequence[str] = ()
    """The files of the old site that are right as they are."""


def write_site(
    setup: BuildContext,
    edition: Site,
    output: Output,
    withheld: WithheldNames,
    advance: Callable[[int], None],
) -> list[Problem]:
    """Return the problems of the articles, which come to light as they are linked."""
    edition.expect_every_page()
    cache = Cache("pages", str(setup.root.resolve()), *sorted(setup.scope.chosen))
    stored = cache.read(_SEALS)
    writer = _Writer(
        setup, edition, output, withheld, msgspec.msgpack.decode(stored) if stored else {}
    )
    for file in THEME_PAGES:  # This also compiles the theme's templates, once for all the workers.
        output.kept.update(writer.put(file, edition.theme_page(file)))
    files = list(edition.pages)
    size = min(max(len(files) // 16, _FEWEST_PAGES), _MOST_PAGES)
    jobs: list[Callable[[], _Done]] = [partial(writer.data, maker) for maker in MAKERS]
    jobs.append(writer.attachments)
    jobs += [partial(writer.pages, files[at : at + size]) for at in range(0, len(files), size)]
    # An edition is too large to send to a spawned worker.
    each = spread if can_fork() and len(files) > _MOST_PAGES else map
    problems, seals = list[Problem](), dict[str, bytes]()
    for done in each(lambda number: jobs[number](), range(len(jobs))):
        problems += done.problems
        seals |= done.seals
        output.kept.update(done.kept)
        advance(size)
    cache.update({_SEALS: msgspec.msgpack.encode(seals)})
    return problems


class _Writer:
    def __init__(
        self,
        setup: BuildContext,
        edition: Site,
        output: Output,
        withheld: WithheldNames,
        seals: Mapping[str, bytes],
    ) -> None:
        """`seals` are those of the last build."""
        self._edition, self._output, self._withheld = edition, output, withheld
        self._seals, self._fingerprints = seals, Fingerprints(setup, edition)

    def attachments(self) -> _Done:
        for file, source in self._edition.attachments():
            target = self._output.staging / file
            target.parent.mkdir(parents=True, exist_ok=True)
            copy_without_location(source, target)
        return _Done()

    def data(self, maker: Maker) -> _Done:
        files = self._edition.publishing.data(maker).items()
        return _Done(kept=[kept for file, content in files for kept in self.put(file, content)])

    def pages(self, files: Sequence[str]) -> _Done:
        edition, seals, articles, kept = self._edition, {}, [], list[str]()
        for file in files:
            if isinstance(subject := edition.pages[file][1], Article):
                articles.append(subject)
                seals[file] = self._note(file, subject, kept)
            else:
                kept += self.put(file, edition.page(file))
        found = find_problems(edition.wiki, self._withheld, articles)
        return _Done([*found, *edition.publishing.problems], seals, kept)

    def put(self, file: str, content: bytes) -> list[str]:
        """Stage a file, or else return its name, if the old site has just that."""
        if self._old(file) == content:
            return [file]
        _write(f"{self._output.staging}/{file}", content)
        return []

    def _note(self, file: str, article: Article, kept: list[str]) -> bytes:
        """Its seal. A page whose making showed a problem gets none, so that it does so again."""
        fingerprint, old = self._fingerprints.of(article), self._old(file)
        if old and (seal := sealed(fingerprint, old)) == self._seals.get(file):
            kept.append(file)
            return seal
        problems = self._edition.publishing.problems
        known, page = len(problems), self._edition.page(file)
        kept += self.put(file, page)
        return sealed(fingerprint, page) if len(problems) == known else b""

    def _old(self, file: str) -> bytes | None:
        if not self._output.has(file):
            return None
        with open(f"{self._output.site}/{file}", "rb", buffering=0) as stream:
            return stream.read()


def _write(file: str, content: bytes) -> None:
    try:
        os.mkdir(os.path.dirname(file))  # Most pages have a folder of their own.
    except OSError:
        os.makedirs(os.path.dirname(file), exist_ok=True)
    with open(file, "wb", buffering=_BUFFER) as stream:
        stream.write(content)
