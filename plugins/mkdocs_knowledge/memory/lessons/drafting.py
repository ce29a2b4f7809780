"""A pattern's text, drawn from lessons. It quotes them, but names none and links to nothing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from mkdocs_knowledge.markup.document import Reference
from mkdocs_knowledge.markup.regions import RegionKind, regions
from mkdocs_knowledge.markup.rewriting import unlink
from mkdocs_knowledge.markup.spans import LinkSpan, find_links
from mkdocs_knowledge.memory.lessons.composing import as_field, is_bare_code
from mkdocs_knowledge.memory.lessons.lesson import Lesson, target_of
from mkdocs_knowledge.memory.lessons.library import named
from mkdocs_knowledge.memory.lessons.pattern import placeholders
from mkdocs_knowledge.memory.lessons.sources import may_hold_lessons
from mkdocs_knowledge.memory.lessons.unescaping import Code, as_code, unescaped
from mkdocs_knowledge.paths import fold
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.text.escaping import code_block, code_span

_ANOTHER = "another lesson"
_TOKEN = re.compile(r"[^\W_]+|.", re.DOTALL)
_FILE = re.compile(r"(?<![\w./-])[\w./-]{1,300}\.md\b(?:#[\w-]+)?")
_MOST_VARIABLES = 6


@dataclass(frozen=True)
class _Template:
    code: Code
    values: dict[str, tuple[str, ...]]
    """What each variable was in the lessons."""


def anonymous(lesson: Lesson, everyone: Sequence[Lesson]) -> Lesson:
    """Without what it calls other lessons, and with its other links reduced to their labels."""

    def prose(text: str) -> str:
        nameless = _nameless(text, everyone)
        links = {link.reference for link in _links(nameless)}
        unlinked = unlink(nameless, links.__contains__)
        return (nameless if unlinked == nameless else unescaped(unlinked)).strip()

    return replace(
        lesson,
        problem=prose(lesson.problem),
        solution=prose(lesson.solution),
        pattern=prose(lesson.pattern),
        context=prose(lesson.context),
        example=_nameless(lesson.example, everyone),
    )


def draft(lessons: Sequence[Lesson], problem: str = "", solution: str = "") -> dict[str, str]:
    """Markdown by heading. The first lesson is the model; the others add what it lacks."""
    principles = _distinct(lesson.pattern for lesson in lessons)
    fixes = _distinct(lesson.solution for lesson in lessons)
    template = _code_template(lessons)
    if not template and not fixes:
        raise UsageError("These lessons have neither code nor a solution in words to draft from.")
    checklist = _Template(Code("markdown", _list(fixes, "- [ ] "), is_closed=True), {})
    return {
        "Problem": as_field(problem or lessons[0].problem),
        "Context": as_field(_list(_distinct(lesson.context for lesson in lessons))),
        "Solution": as_field(solution or _list(principles) or lessons[0].solution),
        **_sections(template or checklist),
        "Usage": as_field(f"What has worked:\n\n{_list(fixes)}") if template else "",
    }


def _sections(template: _Template) -> dict[str, str]:
    variables = "\n".join(
        f"- `{{{name}}}` - Such as {' or '.join(map(code_span, _distinct(values)[:2]))}."
        for name, values in template.values.items()
    )
    # Without the section, the braces of the code itself would count as variables.
    return {
        "Template": code_block(template.code.text, template.code.language or "text"),
        "Variables": variables or ("None." if placeholders(template.code.text) else ""),
    }


def _code_template(lessons: Sequence[Lesson]) -> _Template | None:
    """The first lesson's code. Words in which the others' code alone differs become variables."""
    if not (samples := [code for lesson in lessons if (code := next(_code_in(lesson), None))]):
        return None
    model, *others = (_TOKEN.findall(code.text) for code in samples)
    columns = list(zip(model, *(o for o in others if _shape(o) == _shape(model)), strict=True))
    varying = dict.fromkeys(column for column in columns if len(set(column)) > 1)
    names = {column: f"value{number}" for number, column in enumerate(varying, 1)}
    text = "".join(f"{{{names[column]}}}" if column in names else column[0] for column in columns)
    if len(names) > _MOST_VARIABLES or not set(names.values()) <= set(placeholders(text)):
        return _Template(samples[0], {})
    return _Template(samples[0]._replace(text=text), {name: c for c, name in names.items()})


def _code_in(lesson: Lesson) -> Iterator[Code]:
    if is_bare_code(lesson.example):
        yield Code("", lesson.example, is_closed=True)
    for text in (lesson.example, lesson.solution):
        fences = (
            as_code(text[start:end])
            for kind, start, end in regions(text)
            if kind is RegionKind.FENCE
        )
        yield from (code for code in fences if code and code.text.strip())


def _shape(tokens: list[str]) -> list[str]:
    return ["" if token.isalnum() else token for token in tokens]


def _nameless(text: str, lessons: Sequence[Lesson]) -> str:
    links = (link for link in find_links(text) if _is_lesson(link.reference, lessons))
    text = apply_edits(text, (Edit(link.start, link.markup[-1][1], _ANOTHER) for link in links))
    return _FILE.sub(lambda name: _ANOTHER if named(name[0], lessons) else name[0], text)


def _links(text: str) -> Iterator[LinkSpan]:
    """Not the brackets of `handlers[name](event)` or `table[["a"]]`."""
    return (link for link in find_links(text) if not text[link.start - 1 : link.start].isalnum())


def _is_lesson(reference: Reference | None, lessons: Sequence[Lesson]) -> bool:
    if not reference or not reference.target:
        return bool(reference and reference.fragment)  # A section of the lesson's own note.
    names = (reference.target, target_of(reference))
    is_placed = may_hold_lessons(reference.target.removesuffix(".md") + ".md")
    return is_placed or any(named(name, lessons) for name in names)


def _distinct(texts: Iterable[str]) -> list[str]:
    return list({fold(text).rstrip("."): text for text in texts if text}.values())


def _list(texts: Sequence[str], marker: str = "- ") -> str:
    """Paragraphs, where a bullet would stand alone or hold more than a line."""
    if marker == "- " and (len(texts) == 1 or any("\n" in text for text in texts)):
        return "\n\n".join(texts)
    return "\n".join(marker + re.sub(r"\n(?=.)", "\n  ", text) for text in texts)
