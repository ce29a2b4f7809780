"""The one place where problems are reported.

The logger is one of MkDocs' own, so `mkdocs build --strict` counts its warnings. The `knowledge`
command shows it on stderr.
"""

import logging
from collections.abc import Iterable, Mapping

from mkdocs_knowledge.vault.problems import Kind, Problem, log_is_public

LISTED = 20

log = logging.getLogger("mkdocs.plugins.knowledge")


def log_problems(
    problems: Iterable[Problem],
    levels: Mapping[Kind, int] | None = None,
    *,
    usual: int = logging.WARNING,
) -> tuple[Problem, ...]:
    """Log the most serious ones, and return all that are at least warnings.

    A kind that `levels` does not name has the `usual` level.
    """

    def level(problem: Problem) -> int:
        return (levels or {}).get(problem.kind, usual)

    distinct = sorted(
        dict.fromkeys(problems), key=lambda p: (-level(p), p.kind, p.path, p.line, p.cause)
    )
    shown = [_for_the_log(problem) for problem in distinct if log.isEnabledFor(level(problem))]
    limit = len(shown) if log.isEnabledFor(logging.DEBUG) else LISTED
    for problem in shown[:limit]:
        log.log(level(problem), "%s", str(problem).replace("\n", " "))
    if rest := shown[limit:]:
        log.log(level(rest[0]), "… and %s more. `--verbose` lists them all.", f"{len(rest):,}")
    return tuple(_for_the_log(problem) for problem in distinct if level(problem) >= logging.WARNING)


def _for_the_log(problem: Problem) -> Problem:
    return problem.anonymous() if log_is_public() else problem
