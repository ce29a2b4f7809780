"""The body of a task's request. Values are put into parsed JSON, so no text can break out."""

import re
from collections.abc import Mapping

from mkdocs_knowledge.project.config import strings_in

FIELDS = ("description", "assignee", "deadline", "title", "path", "context", "hash")

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def unknown_placeholder(template: object) -> str | None:
    names = (name for text in strings_in(template) for name in _PLACEHOLDER.findall(text))
    return next((name for name in names if name not in FIELDS), None)


def fill(template: object, values: Mapping[str, str]) -> object:
    """A placeholder that stands alone and has no value gives null."""
    if isinstance(template, dict):
        return {key: fill(inner, values) for key, inner in template.items()}
    if isinstance(template, list):
        return [fill(inner, values) for inner in template]
    if not isinstance(template, str):
        return template
    if alone := _PLACEHOLDER.fullmatch(template):
        return values[alone[1]] or None
    return _PLACEHOLDER.sub(lambda name: values[name[1]], template)
