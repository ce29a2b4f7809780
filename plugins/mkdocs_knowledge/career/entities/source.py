"""Reads an entity's YAML to plain values, each with its line."""

from dataclasses import dataclass

from mkdocs_knowledge.career.entities.kinds import key_name
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.yamlio.loading import WRITE_PLAINLY, YamlDocument, YamlError, load


@dataclass(frozen=True)
class EntitySource(YamlDocument):
    """An entity's file as strings, lists and dictionaries. A key without a value is left out."""

    problem: Problem | None = None
    """Why there are no values."""


def read_source(text: str, path: VaultPath) -> EntitySource:
    try:
        document = load(text, "the file", scalar=lambda node: node.value.strip(), key_name=key_name)
    except YamlError as error:
        return EntitySource(problem=Problem(path, error.line, error.cause, error.remedy))
    if not isinstance(document.values, dict):
        return EntitySource(problem=Problem(path, 1, "the file describes no entity", WRITE_PLAINLY))
    return EntitySource(document.values, document.lines)
