"""`knowledge memory`"""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import harmless, print_json, show_log

if TYPE_CHECKING:
    from mkdocs_knowledge.ingest.homes import Home
    from mkdocs_knowledge.memory.entries.keeping import Receipt
    from mkdocs_knowledge.vault.problems import Problem

_Command = TypeVar("_Command", bound=Callable[..., None])

_FACTS = {
    "trace": "The run that made it.",
    "agent": "Who made it.",
    "module": "The service or feature that it belongs to.",
    "edition": "Its tenant: a context, if the vault has any. Default: core.",
    "domain": "As Feature::Layer.",
    "version": "Such as v5.3.0. Default: the revision's number.",
    "type": "Such as test, plan or template.",
    "title": "What to call it.",
}
_INPUT_HELP = "What it was made from, such as an entry. May be repeated."


def _fact_options(command: _Command) -> _Command:
    command = click.option("--input", "inputs", multiple=True, metavar="NAME", help=_INPUT_HELP)(
        options.tags_option(command)
    )
    for name, purpose in reversed(_FACTS.items()):
        command = click.option(f"--{name}", default="", help=purpose)(command)
    return command


def _usual_options(command: _Command) -> _Command:
    return options.vault_option(options.context_option(options.json_option(command)))


@click.group()
def memory() -> None:
    """Keep what agents produce, with its trace and its versions."""


@memory.command()
@click.argument(
    "paths",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, readable=False, allow_dash=True, path_type=Path),
)
@_fact_options
@click.option("--name", default="", help="Know the file by this name, and not by where it lies.")
@_usual_options
def add(
    paths: tuple[Path, ...],
    name: str,
    vault: Path | None,
    contexts: tuple[str, ...],
    as_json: bool,
    **claimed: Any,
) -> None:
    """Store files, folders or standard input as private entries."""
    from mkdocs_knowledge.memory.entries.facts import Facts
    from mkdocs_knowledge.memory.entries.keeping import Keeper
    from mkdocs_knowledge.memory.entries.submissions import from_files, home_of_edition

    home, claimed["edition"] = home_of_edition(vault, contexts, claimed["edition"])
    keeper = Keeper(home)
    found = from_files(home, paths, Facts(**claimed), name)
    receipts = [_shown(each, as_json=as_json) for each in keeper.add_all(found)]
    _warn(keeper.finish())
    if as_json:
        _print(receipts, (), as_json=True)
    elif len(receipts) > 1:
        counts = Counter(receipt.status for receipt in receipts)
        click.echo(", ".join(f"{count:,} {status}" for status, count in counts.items()), err=True)
    sys.exit(int(any(receipt.faults for receipt in receipts)))


@memory.command("list")
@_usual_options
def list_entries(vault: Path | None, contexts: tuple[str, ...], as_json: bool) -> None:
    """List the entries, the newest first."""
    from mkdocs_knowledge.memory.entries.holdings import Holdings

    found = [entry for home in _homes(vault, contexts) for entry in Holdings(home).entries]
    _print([entry.as_json() for entry in found], map(str, found), as_json=as_json)


@memory.command()
@click.argument("entry")
@_usual_options
def history(entry: str, vault: Path | None, contexts: tuple[str, ...], as_json: bool) -> None:
    """Show the versions of ENTRY, an id or a file's name, and what changed."""
    from mkdocs_knowledge.memory.entries.history import history_of

    found = history_of(_homes(vault, contexts), entry)
    _print(found, found.lines(), as_json=as_json)


@memory.command()
@click.argument("name", metavar="ID")
@_usual_options
def trace(name: str, vault: Path | None, contexts: tuple[str, ...], as_json: bool) -> None:
    """Show what a trace or an entry has produced, from what, and what came of it."""
    from mkdocs_knowledge.memory.entries.lineage import lineage_of

    found = lineage_of(_homes(vault, contexts), name)
    _print(found, found.lines(), as_json=as_json)


@memory.command()
@click.argument("name", metavar="[ID]", required=False)
@_fact_options
@click.option("--accept", "action", flag_value="accept", help="Take it as it is.")
@click.option("--retry", "action", flag_value="retry", help="Try it again.")
@click.option("--dismiss", "action", flag_value="dismiss", help="Take it off the queue.")
@_usual_options
def review(
    name: str | None,
    action: Any,
    vault: Path | None,
    contexts: tuple[str, ...],
    as_json: bool,
    **said: Any,
) -> None:
    """List what waits for a person, or annotate the case or the entry ID."""
    from mkdocs_knowledge.memory.entries.facts import Facts
    from mkdocs_knowledge.memory.entries.review import review, waiting

    homes = _homes(vault, contexts)
    if not action and not any(said.values()):
        cases = waiting(homes, name)
        _print(cases, (line for case in cases for line in case.lines()), as_json=as_json)
        click.echo(f"Waiting for review: {len(cases):,}.", err=True)
        return
    if not name:
        raise click.UsageError("Name the case or the entry that this is about.")
    receipt, warnings = review(homes, name, Facts(**said), action or None)
    _print(_shown(receipt, as_json=as_json), (), as_json=as_json)
    _warn(warnings)
    sys.exit(int(bool(receipt.faults)))


@memory.command()
@click.option(
    "--since", type=click.DateTime(), metavar="DATE", help="From this day or time, in UTC."
)
@click.option("--send", is_flag=True, help="Instead, send the webhook all that it has not had.")
@_usual_options
def events(
    since: datetime | None, send: bool, vault: Path | None, contexts: tuple[str, ...], as_json: bool
) -> None:
    """List what has happened to entries, lessons and patterns, the oldest first."""
    from mkdocs_knowledge.memory.events import deliver, read_events

    homes = _homes(vault, contexts)
    if send:
        _warn(warnings := [each for home in homes for each in deliver(home, patient=True)])
        _print([each.as_json() for each in warnings], (), as_json=as_json)
        sys.exit(int(bool(warnings)))
    found = [event for home in homes for event in read_events(home, since)]
    _print(found, map(str, found), as_json=as_json)


@memory.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@_usual_options
def export(folder: Path, vault: Path | None, contexts: tuple[str, ...], as_json: bool) -> None:
    """Write the entries, their vectors and the reports to DIR. All of it is private."""
    from mkdocs_knowledge.memory.entries.export import export_memory
    from mkdocs_knowledge.site.project import find_project

    show_log(verbose=False)
    done = export_memory(find_project(vault), _homes(vault, contexts), folder)
    for line in done.shortfalls():
        click.echo(harmless(line), err=True)
    _print(done, [f"Exported to {folder}. Entries: {done.entries:,}."], as_json=as_json)
    sys.exit(int(not done.is_complete))


def _homes(vault: Path | None, contexts: Sequence[str]) -> list["Home"]:
    from mkdocs_knowledge.ingest.homes import find_homes

    return find_homes(vault, contexts)


def _print(result: object, lines: Iterable[str], *, as_json: bool) -> None:
    from msgspec import to_builtins

    if as_json:
        print_json(to_builtins(result))
    elif text := "\n".join("\t".join(map(harmless, line.split("\t"))) for line in lines):
        click.echo(text)


def _shown(receipt: "Receipt", *, as_json: bool) -> "Receipt":
    from mkdocs_knowledge.vault.problems import log_is_public

    if not as_json:
        click.echo(receipt.status if log_is_public() else harmless(str(receipt)))
    kind = "error" if receipt.status in ("queued", "failed") else "warning"
    _warn(receipt.problems(anonymous=log_is_public()), kind)
    return receipt


def _warn(problems: Iterable["Problem"], kind: str = "warning") -> None:
    from mkdocs_knowledge.vault.problems import log_is_public

    for problem in problems:
        shown = problem.anonymous() if log_is_public() else problem
        click.echo(f"{kind}: {harmless(str(shown))}", err=True)
