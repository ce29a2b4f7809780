"""`knowledge career interview`"""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, BinaryIO

import click

from mkdocs_knowledge.career.interviews.topics import TOPICS
from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    harmless,
    print_json,
)

if TYPE_CHECKING:
    from mkdocs_knowledge.project.project import Project


@click.command()
@click.argument("person")
@click.option("--topic", type=click.Choice(TOPICS), help="Default: the one with the largest gaps.")
@click.option(
    "--answers",
    type=click.File("rb"),
    metavar="FILE|-",
    help="Save these answers, given as JSON, and print what became of each.",
)
@options.project_option()
@options.context_option
@click.option("--json", "as_json", is_flag=True, help="Print the questions as JSON, and ask none.")
def interview(
    person: str,
    topic: str | None,
    answers: BinaryIO | None,
    project: "Project",
    contexts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Ask PERSON about the largest gaps in their profile.

    There are up to ten questions, and each answer is saved at once.
    """
    from mkdocs_knowledge.career.interviews import exchange
    from mkdocs_knowledge.career.interviews.conversation import Conversation
    from mkdocs_knowledge.career.interviews.interview import Interview
    from mkdocs_knowledge.career.store import open_store

    session = Interview(open_store(project, contexts), person, topic)
    if answers:
        outcomes = exchange.submit(session, answers.read(), getattr(answers, "name", "-"))
        print_json(exchange.as_json(session, outcomes))
        sys.exit(0 if all(outcome.is_settled for outcome in outcomes) else 1)
    if as_json:
        print_json(exchange.as_json(session))
        return
    with suppress(ImportError):  # Windows' console edits a line by itself.
        import readline  # noqa: F401 - importing it gives `input` its keys
    conversation = Conversation(
        session, lambda line: click.echo(harmless(line)), lambda prompt: input(f"{prompt} ")
    )
    sys.exit(0 if conversation.hold() else 1)
