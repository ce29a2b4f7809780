"""Writes the proposals that were confirmed."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from mkdocs_knowledge.career.changes import validated
from mkdocs_knowledge.career.merging import Conflict, merge
from mkdocs_knowledge.career.models import Person
from mkdocs_knowledge.career.resumes.drafts import Values, filled
from mkdocs_knowledge.career.resumes.proposals import LINKS, Proposal, Reading, Step
from mkdocs_knowledge.career.store import Store


class Choice(NamedTuple):
    proposal: Proposal
    reading: Reading
    replaced: list[Conflict]
    """The conflicts in which the CV's value wins."""


def save(store: Store, person: Person, choices: Sequence[Choice]) -> None:
    """Each file is written once, and the profile after those that it lists."""
    steps = _merged([s for c in choices if c.reading.status != "known" for s in c.reading.steps])
    with store.writing():
        graph = store.graph
        saved = graph.find(person.id, Person)
        held = {each.id for each in graph.belongings(saved)} if saved else set()
        held |= {choice.reading.id for choice in choices}
        for step in sorted(steps, key=lambda step: step.type == "person"):
            values = _with_links_to(held, step.values)
            if step.id in graph.entities:
                store.update(step.id, values, overwrite=False)
            else:
                name = person.as_data() if step.type == "person" else {}
                store.create(validated(name | values | {"id": step.id, "type": step.type}))
        _replace(store, [conflict for choice in choices for conflict in choice.replaced])


def _merged(steps: Sequence[Step]) -> list[Step]:
    merged: dict[str, Step] = {}
    for step in steps:
        earlier = merged[step.id].values if step.id in merged else {}
        merged[step.id] = step._replace(values=_joined(earlier, step.values))
    return list(merged.values())


def _joined(earlier: Values, later: Values) -> Values:
    """Lists are joined as they are: a talk that was given twice is two publications."""
    lists = {key: value for key, value in later.items() if isinstance(value, list)}
    joined, _ = merge(earlier, {key: value for key, value in later.items() if key not in lists})
    for key, items in lists.items():
        had = earlier.get(key, [])
        joined[key] = [*had, *(item for item in items if item not in had)]
    return joined


def _with_links_to(held: set[str], values: Values) -> Values:
    """A link to a skill that was declined would give it to the person after all."""
    links = {key: [id_ for id_ in values[key] if id_ in held] for key in LINKS if key in values}
    return filled(values | links)


def _replace(store: Store, conflicts: Sequence[Conflict]) -> None:
    """Those of one entity together, since a start and an end may be valid only as a pair."""
    for entity_id in dict.fromkeys(conflict.entity for conflict in conflicts):
        values = store.graph.entities[entity_id].as_data()
        for conflict in (each for each in conflicts if each.entity == entity_id):
            *path, last = re.findall(r"[^.\[\]]+", conflict.field)
            inner: Any = values
            for key in path:
                inner = inner[int(key)] if isinstance(inner, list) else inner.setdefault(key, {})
            inner[last] = conflict.proposed
        store.update(entity_id, values, overwrite=True)
