"""Has each CV written as PDF and as DOCX, as far as their libraries are installed."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib import import_module

from mkdocs_knowledge.career.documents.sheets import Sheet, UnprintableError
from mkdocs_knowledge.problems import UsageError, needs_extra

_FORMATS = ("pdf", "docx")
"""Each is its writer's module. Typst runs without Python's lock, so it is started first."""


@dataclass
class Printed:
    files: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def typeset(sheets: Mapping[str, Sheet], formats: Sequence[str]) -> Printed:
    """A missing extra is an error only if formats were asked for by name."""
    printed = Printed()
    try:
        jobs = _written(sheets, [each for each in _FORMATS if each in formats or not formats])
    except UsageError as error:
        if formats:
            raise
        return Printed(warnings=[str(error)])
    for name, job in jobs.items():
        try:
            printed.files[name] = job.result()
        except UnprintableError as error:
            printed.failures.append(f"{name} was not written: {error}.")
    return printed


def _written(sheets: Mapping[str, Sheet], formats: Sequence[str]) -> dict[str, Future[bytes]]:
    with ThreadPoolExecutor() as pool, needs_extra("career", "Writing PDF and DOCX"):
        return {
            f"{stem}.{suffix}": pool.submit(import_module(f"{__package__}.{suffix}").write, sheet)
            for suffix in formats
            for stem, sheet in sheets.items()
        }
