"""`knowledge lesson`"""

import sys
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    harmless,
    print_json,
    print_lines,
    tell,
)
from mkdocs_knowledge.problems import log_problems

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project

category_option = click.option("--category", metavar="NAME", help="Only those in this category.")


def _or_standard_input(context: click.Context, _: click.Parameter, text: str) -> str:
    from mkdocs_knowledge.limits import NOTE_BYTES
    from mkdocs_knowledge.text.encoding import decode

    if text != "-":
        return text
    if context.meta.get(__name__):
        raise click.BadParameter("only one option can be read from standard input.")
    context.meta[__name__] = True
    return decode(sys.stdin.buffer.read(NOTE_BYTES))


_field = partial(click.option, default="", callback=_or_standard_input)


@click.group()
def lesson() -> None:
    """Record how a problem was solved, and find it again."""


@lesson.command()
@click.option("--category", default="", metavar="NAME", help="Such as backend. Required.")
@_field("--problem", help="What went wrong. Required.")
@_field("--solution", help="How it was fixed. Required.")
@_field("--pattern", help="The principle to follow.")
@_field(
    "--when",
    help="The lesson's context: when it applies. In a vault that has no contexts, "
    "--context does the same.",
)
@_field("--example", help="Code, or a specific case.")
@click.option("--title", default="", help="Default: the problem's first sentence.")
@click.option(
    "--related", multiple=True, metavar="ID", help="A lesson or pattern. May be repeated."
)
@options.tags_option
@options.usual_options
def add(
    when: str,
    related: tuple[str, ...],
    tags: list[str],
    project: "Project",
    contexts: tuple[str, ...],
    as_json: bool,
    **fields: str,
) -> None:
    """Add a lesson as a private note, and print its id.

    A field given as - is read from standard input.
    """
    from mkdocs_knowledge.memory.lessons.adding import NewLesson, add_lesson
    from mkdocs_knowledge.memory.lessons.opening import open_library, split_contexts

    contexts, situations = split_contexts(project, contexts)
    opened = open_library(project, contexts)
    new = NewLesson(context="\n\n".join([when, *situations]), tags=tags, related=related, **fields)
    added = add_lesson(opened.library, opened.home, new)
    log_problems(added.warnings)
    if as_json:
        print_json({**asdict(added.lesson), "similar": list(map(asdict, added.similar))})
        return
    print_lines([added.lesson.id])
    tell(*(f"It may be a duplicate of {each.id}: {each.title}" for each in added.similar))


@lesson.command("list")
@category_option
@click.option("--limit", type=click.IntRange(min=1), help="The most lessons to show.")
@options.usual_options
@options.verbose_option
def list_lessons(
    category: str | None,
    limit: int | None,
    project: "Project",
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """List the lessons, private ones too, newest first."""
    from mkdocs_knowledge.memory.lessons.opening import open_library

    opened = open_library(project, contexts)
    lessons = opened.library.lessons(category, limit)
    log_problems(opened.problems)
    if as_json:
        print_json(list(map(asdict, lessons)))
        return
    for each in lessons:
        print_entry(f"{(each.date or '')[:10]:10}  {each.title}", each.category, each.id)
    if not lessons:
        tell(f"There are no lessons{' in that category' * bool(category)}.")


@lesson.command()
@click.argument("name", metavar="ID")
@options.usual_options
def show(name: str, project: "Project", contexts: tuple[str, ...], as_json: bool) -> None:
    """Print one lesson."""
    from mkdocs_knowledge.memory.lessons.opening import open_library

    found = open_library(project, contexts).lesson(name)
    if as_json:
        print_json(asdict(found))
        return
    print_entry(found.title, found.category, found.id)
    names = ("date", "feature", "problem", "solution", "pattern", "context", "example")
    fields = {name.title(): getattr(found, name) for name in names}
    print_fields(fields | {"Related": "\n".join(found.related)})


def print_entry(title: str, category: str, name: str) -> None:
    group = f"  ({harmless(category)})" * bool(category)
    click.echo(
        f"{click.style(harmless(title), bold=True)}{group}  {click.style(harmless(name), dim=True)}"
    )


def print_fields(fields: Mapping[str, str]) -> None:
    for name, text in fields.items():
        if text:
            click.secho(f"\n{name}", bold=True)
            for line in text.expandtabs(4).split("\n"):
                click.echo(f"  {harmless(line)}".rstrip())
