"""Writes a site to the output folder, on every core."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from mkdocs_knowledge.extensions import Emitter, emitters
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.site.model import THEME_PAGES, Site
from mkdocs_knowledge.site.output import Output
from mkdocs_knowledge.storage.workers import can_fork, spread
from mkdocs_knowledge.vault.photos import copy_without_location
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.diagnostics import find_problems

_FEWEST_PAGES, _MOST_PAGES = 25, 100
"""In one job. A small site needs small jobs to keep every core busy to the end."""
_BUFFER = 4096  # Given a size, `open` does not ask whether the file is a terminal.


@dataclass(frozen=True)
class _Done:
    problems: Sequence[Problem] = ()
    kept: Sequence[str] = ()
    """The files of the old site that are right as they are."""


def write_site(
    site: Site,
    output: Output,
    advance: Callable[[int], None],
) -> list[Problem]:
    """Return the problems of the articles, which come to light as they are linked."""
    site.expect_every_page()
    writer = _Writer(site, output)
    for file in THEME_PAGES:  # This also compiles the theme's templates, once for all the workers.
        output.kept.update(writer.put(file, site.theme_page(file)))
    files = list(site.pages)
    size = min(max(len(files) // 16, _FEWEST_PAGES), _MOST_PAGES)
    jobs: list[Callable[[], _Done]] = [partial(writer.data, emitter) for emitter in emitters()]
    jobs.append(writer.attachments)
    jobs += [partial(writer.pages, files[at : at + size]) for at in range(0, len(files), size)]
    # A site is too large to send to a spawned worker.
    each = spread if can_fork() and len(files) > _MOST_PAGES else map
    problems = list[Problem]()
    for done in each(lambda number: jobs[number](), range(len(jobs))):
        problems += done.problems
        output.kept.update(done.kept)
        advance(size)
    return problems


class _Writer:
    def __init__(self, site: Site, output: Output) -> None:
        self._site, self._output = site, output

    def attachments(self) -> _Done:
        for file, source in self._site.attachments():
            target = self._output.staging / file
            target.parent.mkdir(parents=True, exist_ok=True)
            copy_without_location(source, target)
        return _Done()

    def data(self, emitter: Emitter) -> _Done:
        files = self._site.renderer.data(emitter).items()
        return _Done(kept=[kept for file, content in files for kept in self.put(file, content)])

    def pages(self, files: Sequence[str]) -> _Done:
        site = self._site
        kept = [kept for file in files for kept in self.put(file, site.page(file))]
        subjects = (site.pages[file][1] for file in files)
        articles = [subject for subject in subjects if isinstance(subject, Article)]
        found = find_problems(site.wiki, site.wiki.layout.withheld, articles)
        return _Done([*found, *site.renderer.problems], kept)

    def put(self, file: str, content: bytes) -> list[str]:
        """Stage a file, or else return its name, if the old site has just that."""
        if self._old(file) == content:
            return [file]
        _write(f"{self._output.staging}/{file}", content)
        return []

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
