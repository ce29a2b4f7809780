"""Tells the person who runs a build how it went."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import get_files

from mkdocs_knowledge.paths import is_note
from mkdocs_knowledge.problems import Problem, ProblemKind, counted, log, log_problems
from mkdocs_knowledge.site.context import BuildContext
from mkdocs_knowledge.vault.notes import Vault
from mkdocs_knowledge.wiki.wiki import Wiki

_REASONS_LISTED = 8


@dataclass(frozen=True)
class Summary:
    flavor: str
    notes: int
    listings: int
    attachments: int
    unused_attachments: int
    withheld_notes: int
    withheld_because: Mapping[str, int]
    unsupported: int
    """How many things the pages lack that Obsidian or its plugins would show."""
    problems: tuple[Problem, ...]
    """Those that fail a strict build, with nothing private in them if the log may be public."""

    def __str__(self) -> str:
        published = (
            f"Published {counted(self.notes, 'note')}, {counted(self.listings, 'index page')} "
            f"and {counted(self.attachments, 'attachment')} ({self.flavor} flavour)."
        )
        lines = [f"{published} Withheld {counted(self.withheld_notes, 'note')}."]
        reasons = list(self.withheld_because.items())
        lines += [f"  {count:,} × {reason}" for reason, count in reasons[:_REASONS_LISTED]]
        if reasons:
            lines.append("  `knowledge list` gives the reason for each file.")
        if self.unused_attachments:
            files = counted(self.unused_attachments, "file")
            lines.append(f"Left out {files} that no published note uses; see the `include` option.")
        if self.unsupported:
            things = counted(self.unsupported, "thing")
            lines.append(f"Cannot show {things} as Obsidian does; `knowledge check` lists each.")
        lines.append(
            f"{counted(len(self.problems), 'problem')}." if self.problems else "No problems."
        )
        return "\n".join(lines)

    def as_json(self) -> dict[str, object]:
        return vars(self) | {"problems": [problem.as_json() for problem in self.problems]}


def summarise(
    context: BuildContext, vault: Vault, wiki: Wiki, attachments: int, problems: Iterable[Problem]
) -> Summary:
    """Log a build's problems and its summary. `attachments` is how many are published."""
    reasons = Counter(
        f.reason for f in vault.withheld.values() if is_note(f.path) and not f.outside
    )
    problems = list(dict.fromkeys(problems))
    summary = Summary(
        flavor=context.site.settings.flavor,
        notes=len(wiki.articles),
        listings=sum(len(listing.pages) for listing in wiki.listings.generated()),
        attachments=attachments,
        unused_attachments=len(vault.attachments) - attachments,
        withheld_notes=reasons.total(),
        withheld_because=dict(reasons.most_common()),
        unsupported=sum(problem.kind is ProblemKind.UNSUPPORTED for problem in problems),
        problems=log_problems(problems, problem_levels(context.config)),
    )
    for line in str(summary).splitlines():
        log.info(line)
    return summary


def problem_levels(config: MkDocsConfig) -> Mapping[ProblemKind, int]:
    links = config.validation.links
    return {
        ProblemKind.LINK: links.not_found,
        ProblemKind.ANCHOR: links.anchors,
        ProblemKind.ADDRESS: min(links.unrecognized_links, links.absolute_links, logging.INFO),
        ProblemKind.UNSUPPORTED: logging.DEBUG,
    }


@contextmanager
def errors_logged() -> Iterator[list[str]]:
    """Collect the errors that are logged meanwhile: MkDocs' exceptions only refer to them."""
    messages: list[str] = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: messages.append(record.getMessage())  # type: ignore[method-assign]
    loggers = [logging.getLogger(name) for name in ("mkdocs", "properdocs")]
    for logger in loggers:
        logger.addHandler(handler)
    try:
        yield messages
    finally:
        for logger in loggers:
            logger.removeHandler(handler)


def quieten_mkdocs(config: MkDocsConfig) -> None:
    """Drop two of MkDocs' messages that are wrong for a wiki."""
    # It no longer drops a README beside an index, and either of the two may be private.
    logging.getLogger(get_files.__module__).addFilter(_is_no_conflict)
    # Most notes of a wiki are in no `nav`, and are reached by links, listings and search.
    if config.validation.nav.omitted_files == logging.INFO:
        config.validation.nav.omitted_files = logging.DEBUG


def _is_no_conflict(record: logging.LogRecord) -> bool:
    return "because it conflicts with" not in str(record.msg)
