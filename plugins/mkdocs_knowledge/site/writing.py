"""Writes an edition to the output folder, on every core."""

import os
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from mkdocs_knowledge.site.edition import THEME_PAGES, Edition
from mkdocs_knowledge.vault.problems import Problem
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.findings import find_problems
from mkdocs_knowledge.wiki.withheld import WithheldNames
from mkdocs_knowledge.workers import can_fork, spread

_PAGES_PER_JOB = 100
_SEARCH, _THEME = "search", "theme"


def write_edition(
    edition: Edition, site: Path, withheld: WithheldNames, advance: Callable[[int], None]
) -> list[Problem]:
    """Return the problems of the articles, which come to light as they are linked."""
    for file, source in edition.attachments():
        (site / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, site / file)
    edition.expect_every_page()
    files = list(edition.pages)
    batches = [files[at : at + _PAGES_PER_JOB] for at in range(0, len(files), _PAGES_PER_JOB)]
    task = partial(_run, edition, f"{site}/", withheld)
    problems = task(_THEME)  # This compiles the theme's templates once, for all the workers.
    # The longest job goes first. An edition is too large to send to a spawned worker.
    jobs: list[str | list[str]] = [_SEARCH, *batches]
    for found in spread(task, jobs) if can_fork() and len(batches) > 1 else map(task, jobs):
        problems += found
        advance(_PAGES_PER_JOB)
    return problems


def _run(
    edition: Edition, site: str, withheld: WithheldNames, job: str | Sequence[str]
) -> list[Problem]:
    if job == _SEARCH:
        for file, content in edition.search_files.items():
            _write(site + file, content)
        return []
    if job == _THEME:
        for file in THEME_PAGES:
            _write(site + file, edition.theme_page(file))
        return []
    for file in job:
        _write(site + file, edition.page(file))
    subjects = (edition.pages[file][1] for file in job)
    articles = [subject for subject in subjects if isinstance(subject, Article)]
    return [*find_problems(edition.wiki, withheld, articles), *edition.publishing.problems]


def _write(file: str, content: bytes) -> None:
    os.makedirs(os.path.dirname(file), exist_ok=True)
    with open(file, "wb") as stream:
        stream.write(content)
