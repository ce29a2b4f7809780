"""What a pattern is, whether a note's text is one, and how its template is filled in."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from mkdocs_knowledge.memory.lessons.lesson import Parsed, category_in, first_line, related_in
from mkdocs_knowledge.memory.lessons.outline import Section, read_outline
from mkdocs_knowledge.memory.lessons.sources import PATTERNS, folder_below
from mkdocs_knowledge.memory.lessons.unescaping import VERBATIM, Code, as_code, unescaped
from mkdocs_knowledge.paths import VaultPath, stem
from mkdocs_knowledge.problems import Problem, UsageError

_NAME = r"[^\W\d]\w*+(?:-\w++)*+"
# `${x}` and `{{x}}` belong to the template's own language.
_PLACEHOLDER = re.compile(rf"(?<!\$)(?!(?<=\{{)\{{{_NAME}\}}\}})\{{({_NAME})\}}")
_DECLARED = re.compile(rf"(?<!\$)\{{({_NAME})\}}|^(?:[-*+|]|\d+[.)]) +\**`({_NAME})`")
_LEAD = re.compile(r"[`*]*[\s|:–—-]*")
_PREFIX = re.compile(r"\Apattern: *", re.IGNORECASE)


@dataclass(frozen=True)
class Variable:
    name: str
    description: str

    def __str__(self) -> str:
        return f"{{{self.name}}}  {self.description}".rstrip()


@dataclass(frozen=True)
class Pattern:
    id: VaultPath
    """Its note's path."""
    name: str
    """Its file's name, which is what commands take."""
    title: str
    category: str
    context: str
    problem: str
    solution: str
    template: str
    language: str
    """That of the template, if it is one block of code."""
    variables: tuple[Variable, ...]
    example: str
    usage: str
    mistakes: str
    tags: tuple[str, ...]
    related: tuple[str, ...]


@dataclass(frozen=True)
class Applied:
    text: str
    missing: tuple[Variable, ...]
    """Their placeholders are still in the text."""
    unlisted: tuple[str, ...]
    """What looks like a placeholder, but is not listed under Variables, and so was left alone."""


def parse_pattern(path: VaultPath, text: str) -> Parsed[Pattern]:
    outline = read_outline(path, text)
    note, properties = outline.whole(), outline.properties
    if not (line := note.line_of("template")):
        return Parsed()
    typed = note.markdown("template")
    code = as_code(typed) or Code("", unescaped(typed), is_closed=True)
    if not code.is_closed or not code.text.strip():
        fault, remedy = ("is empty", "Fill it") if code.is_closed else ("is never closed", "End it")
        cause = f"the template {fault}, so the pattern is left out"
        return Parsed(problems=(Problem(path, line, cause, remedy),))
    pattern = Pattern(
        id=path,
        name=stem(path),
        title=_PREFIX.sub("", note.title) or stem(path),
        category=first_line(note, "category")
        or category_in(properties)
        or folder_below(PATTERNS, path),
        context=note.text("context"),
        problem=note.text("problem"),
        solution=note.text("solution"),
        template=code.text,
        language="" if code.language == VERBATIM else code.language,
        variables=_variables(note, placeholders(code.text)),
        example=note.text("example"),
        usage=note.text("usage"),
        mistakes=note.text("mistakes"),
        tags=properties.tags,
        related=related_in(note, properties),
    )
    return Parsed((pattern,))


def placeholders(template: str) -> list[str]:
    return list(dict.fromkeys(_PLACEHOLDER.findall(template)))


def apply(pattern: Pattern, values: Mapping[str, str]) -> Applied:
    """Fill in the template, in one pass, so that no value is taken for a placeholder."""
    names, listed = placeholders(pattern.template), [v.name for v in pattern.variables]
    if unknown := [name for name in values if name not in names]:
        raise UsageError(
            f"The template of {pattern.name} has no {braced(unknown)}. "
            f"Its variables: {braced(listed) or 'none'}."
        )
    return Applied(
        text=_PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), pattern.template),
        missing=tuple(variable for variable in pattern.variables if variable.name not in values),
        unlisted=tuple(name for name in names if name not in listed and name not in values),
    )


def _variables(note: Section, names: list[str]) -> tuple[Variable, ...]:
    """A Variables section tells them from the braces of an f-string or of JSX."""
    if not note.markdown("variables"):
        return tuple(Variable(name, "") for name in names)
    described: dict[str, str] = {}
    for line in note.text("variables").split("\n"):
        for found in _DECLARED.finditer(line):
            rest = line[found.end() :]
            described.setdefault(found[1] or found[2], _LEAD.sub("", rest, count=1).rstrip(" |"))
    return tuple(Variable(name, described[name]) for name in names if name in described)


def braced(names: Iterable[str]) -> str:
    return ", ".join(f"{{{name}}}" for name in names)
