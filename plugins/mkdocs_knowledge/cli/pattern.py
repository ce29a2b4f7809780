"""`knowledge pattern`"""

import logging
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    complain,
    harmless,
    print_json,
    print_lines,
    print_text,
    tell,
)
from mkdocs_knowledge.cli.lesson import category_option, print_entry, print_fields
from mkdocs_knowledge.problems import log_problems

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project

_COMPARED = {"semantic": "by meaning", "keyword": "by their words"}
_TO_SHARE = (
    "The draft is private, and quotes its lessons. Read it, and to publish it, "
    "change its line `shareable: false` to `shareable: true`."
)


def _values(_: click.Context, __: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in typed:
        name, equals, value = pair.encode(errors="replace").decode().partition("=")
        if not equals or name.strip("{}") in values:
            raise click.BadParameter(f"{name!r} {'is given twice' if equals else 'has no `=`'}.")
        values[name.strip("{}")] = value
    return values


@click.group()
def pattern() -> None:
    """Use, discover and draft reusable templates."""


@pattern.command("list")
@category_option
@options.usual_options
@options.verbose_option
def list_patterns(
    category: str | None, project: "Project", contexts: tuple[str, ...], as_json: bool
) -> None:
    """List the patterns, private ones too, by category."""
    from mkdocs_knowledge.memory.lessons.opening import open_library

    opened = open_library(project, contexts)
    patterns = opened.library.patterns(category)
    log_problems(opened.problems)
    if as_json:
        print_json(list(map(asdict, patterns)))
        return
    for each in patterns:
        print_entry(each.title, each.category, each.id)
    if not patterns:
        where = " in that category." if category else ". `knowledge init --patterns` adds eight."
        tell(f"There are no patterns{where}")


@pattern.command()
@click.argument("name")
@options.usual_options
def show(name: str, project: "Project", contexts: tuple[str, ...], as_json: bool) -> None:
    """Print a pattern, with its template and its variables."""
    from mkdocs_knowledge.memory.lessons.opening import open_library

    found = open_library(project, contexts).pattern(name)
    if as_json:
        print_json(asdict(found))
        return
    print_entry(found.title, found.category, found.id)
    names = "problem context solution template variables example usage mistakes related".split()
    lists = {"Variables": "\n".join(map(str, found.variables)), "Related": "\n".join(found.related)}
    print_fields({name.title(): getattr(found, name) for name in names} | lists)


@pattern.command()
@click.argument("name")
@click.argument("values", metavar="[VARIABLE=VALUE]...", nargs=-1, callback=_values)
@options.usual_options
def apply(
    name: str, values: dict[str, str], project: "Project", contexts: tuple[str, ...], as_json: bool
) -> None:
    """Print a pattern's template with its variables filled in.

    The exit status is 1 if any has no value.
    """
    from mkdocs_knowledge.memory.lessons import pattern as patterns
    from mkdocs_knowledge.memory.lessons.opening import open_library

    applied = patterns.apply(open_library(project, contexts).pattern(name), values)
    if as_json:
        print_json(asdict(applied))
    else:
        print_text(applied.text)
        complain(*(f"No value for {variable}" for variable in applied.missing))
        if applied.unlisted:
            left = patterns.braced(applied.unlisted)
            tell(f"Not listed under Variables, and so left alone: {left}")
    sys.exit(1 if applied.missing else 0)


@pattern.command()
@click.option(
    "--mode",
    type=click.Choice(sorted(_COMPARED)),
    help="How to compare lessons. Default: semantic if the model is at hand, else keyword.",
)
@click.option(
    "--at-least",
    "least",
    type=click.IntRange(min=2),
    default=3,
    show_default=True,
    help="How often a problem must have come up.",
)
@options.usual_options
@options.verbose_option
def suggest(
    mode: str | None, least: int, project: "Project", contexts: tuple[str, ...], as_json: bool
) -> None:
    """Find the problems that recur, and have no pattern yet."""
    from mkdocs_knowledge.memory.lessons import suggesting
    from mkdocs_knowledge.memory.lessons.opening import open_library

    opened = open_library(project, contexts)
    found = suggesting.suggest(opened.library, opened.project, contexts, mode=mode, least=least)
    log_problems(opened.problems)
    if as_json:
        print_json(asdict(found))
        return
    folder = project.docs / project.within
    is_elsewhere = not Path.cwd().resolve().is_relative_to(folder)
    place = [f"--vault={folder}"] * is_elsewhere + [f"--context={name}" for name in contexts]
    for group in found.groups:
        click.secho(f"{len(group.lessons)} lessons, likeness {group.likeness:.2f}", bold=True)
        for lesson in group.lessons:
            click.echo(f"  - {harmless(lesson.title)}")
        arguments = shlex.join([*place, *(lesson.id for lesson in group.lessons)])
        click.secho(f"  knowledge pattern promote {harmless(arguments)}\n", dim=True)
    none = f"No problem without a pattern has come up {least} times. " * (not found.groups)
    tell(f"{none}Lessons compared {_COMPARED[found.mode]}: {found.compared:,}.")


@pattern.command()
@click.argument("lessons", metavar="LESSON...", nargs=-1, required=True)
@click.option("--title", default="", help="Default: the lessons' principle, or their solution.")
@click.option("--category", default="", metavar="NAME", help="Default: that of most lessons.")
@click.option("--problem", default="", help="Default: that of the first lesson.")
@click.option("--solution", default="", help="Default: the lessons' principles, or a solution.")
@options.usual_options
@options.verbose_option
def promote(
    lessons: tuple[str, ...],
    project: "Project",
    contexts: tuple[str, ...],
    as_json: bool,
    **fields: str,
) -> None:
    """Draft a private pattern from lessons, and print its id."""
    from mkdocs_knowledge.memory.lessons import promoting
    from mkdocs_knowledge.memory.lessons.opening import open_library

    opened = open_library(project, contexts)
    done = promoting.promote(opened.library, opened.home, promoting.Promotion(lessons, **fields))
    log_problems(done.unlinked, usual=logging.ERROR)
    log_problems(done.warnings)
    if as_json:
        unlinked = [problem.as_json() for problem in done.unlinked]
        print_json({**asdict(done.pattern), "lessons": done.lessons, "unlinked": unlinked})
    else:
        print_lines([done.pattern.id])
        tell(_TO_SHARE)
    sys.exit(1 if done.unlinked else 0)
