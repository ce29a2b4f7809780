"""What became of a submission, as its sender is told."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from mkdocs_knowledge.convert.items import Failure
from mkdocs_knowledge.memory.entries.facts import Fault
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import Problem, private_problem
from mkdocs_knowledge.text.cleaning import printable

Status = Literal["created", "updated", "corrected", "duplicate", "queued", "dismissed", "failed"]


@dataclass(frozen=True, slots=True)
class Receipt:
    """For a named submission, `id` and whether it is `queued` follow from the submission alone.

    All else tells of the entries that exist, and is only for those who may see private notes.
    """

    id: str
    """The entry's, or the case's if it is `queued`."""
    name: str
    status: Status
    path: VaultPath | None = None
    revision: int | None = None
    corrections: tuple[str, ...] = ()
    faults: tuple[Fault, ...] = ()
    """Why it waits for review, whether or not it was stored."""

    def __str__(self) -> str:
        revision = f", revision {self.revision}" if self.revision else ""
        corrections = f" ({'; '.join(self.corrections)})" if self.corrections else ""
        return f"{self.status:9} {self.id}  {self.name}{revision}{corrections}"

    def problems(self, *, anonymous: bool = False) -> Iterator[Problem]:
        command = f"`knowledge memory review {'ID' if anonymous else self.id} --"
        for fault in self.faults:
            remedy = fault.remedy.replace("`--", command, 1)
            yield replace(private_problem(self.name, fault.cause, remedy), line=fault.line)


def failed(failure: Failure) -> Receipt:
    fault = Fault("content", printable(failure.cause), failure.remedy)
    return Receipt("", printable(failure.place), "failed", faults=(fault,))
