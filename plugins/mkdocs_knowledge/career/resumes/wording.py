"""A proposal as lines for a person to read."""

from collections.abc import Iterator

from mkdocs_knowledge.career.merging import Conflict
from mkdocs_knowledge.career.resumes.proposals import Proposal


def proposal_lines(proposal: Proposal) -> Iterator[str]:
    yield f"{proposal.key} ({proposal.status})"
    for number, reading in enumerate(proposal.readings, 1):
        if len(proposal.readings) > 1:
            yield f"  Reading {number}"
        yield from (f"    {key}: {_shown(value)}" for key, value in reading.values.items())
        yield from (f"  {line}" for each in reading.conflicts for line in conflict_lines(each))


def conflict_lines(conflict: Conflict) -> list[str]:
    return [
        f"Conflict in {conflict.field} of {conflict.entity}",
        f"  saved: {_shown(conflict.existing)}",
        f"  cv:    {_shown(conflict.proposed)}",
    ]


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return value.get("display") or ", ".join(map(_shown, value.values()))
    return "; ".join(map(_shown, value)) if isinstance(value, list) else str(value)
