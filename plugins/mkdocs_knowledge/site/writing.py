"""Writes an edition to the output folder, on every core."""

import os
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from mkdocs_knowledge.site.data import MAKERS, Maker
from mkdocs_knowledge.site.edition import THEME_PAGES, Edition
from mkdocs_knowledge.site.output import discard_aside, take_back
from mkdocs_knowledge.vault.problems import Problem
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.findings import find_problems
from mkdocs_knowledge.wiki.withheld import WithheldNames
from mkdocs_knowledge.workers import can_fork, spread

_FEWEST_PAGES, _MOST_PAGES = 25, 100
"""In one job. A small site needs small jobs to keep every core busy to the end."""


def write_edition(
    edition: Edition, site: Path, withheld: WithheldNames, advance: Callable[[int], None]
) -> list[Problem]:
    """Return the problems of the articles, which come to light as they are linked."""
    take_back(site, edition.pages.keys())
    for file, source in edition.attachments():
        (site / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, site / file)
    edition.expect_every_page()
    files = list(edition.pages)
    size = min(max(len(files) // 16, _FEWEST_PAGES), _MOST_PAGES)
    batches = [files[at : at + size] for at in range(0, len(files), size)]
    folder = f"{site}/"
    for file in THEME_PAGES:  # This also compiles the theme's templates, once for all the workers.
        _write(folder + file, edition.theme_page(file))
    jobs = [partial(_write_data, edition, folder, maker) for maker in MAKERS]
    jobs.append(partial(_discard, site))
    jobs += [partial(_write_pages, edition, folder, withheld, batch) for batch in batches]
    # An edition is too large to send to a spawned worker.
    each = spread if can_fork() and len(files) > _MOST_PAGES else map
    problems = []
    for found in each(lambda number: jobs[number](), range(len(jobs))):
        problems += found
        advance(size)
    return problems


def _discard(site: Path) -> list[Problem]:
    discard_aside(site)
    return []


def _write_data(edition: Edition, folder: str, maker: Maker) -> list[Problem]:
    for file, content in edition.publishing.data(maker).items():
        _write(folder + file, content)
    return []


def _write_pages(
    edition: Edition, folder: str, withheld: WithheldNames, files: Sequence[str]
) -> list[Problem]:
    for file in files:
        _write(folder + file, edition.page(file))
    subjects = (edition.pages[file][1] for file in files)
    articles = [subject for subject in subjects if isinstance(subject, Article)]
    return [*find_problems(edition.wiki, withheld, articles), *edition.publishing.problems]


def _write(file: str, content: bytes) -> None:
    try:
        with open(file, "rb", buffering=0) as stream:
            if stream.read(len(content) + 1) == content:
                return
        os.unlink(file)  # It may be a hard link from a copy of the site.
    except FileNotFoundError:
        os.makedirs(os.path.dirname(file), exist_ok=True)
    with open(file, "wb") as stream:
        stream.write(content)
