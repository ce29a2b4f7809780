"""What a shell offers for the values that Click cannot complete by their type."""

import click
from click.shell_completion import CompletionItem

from mkdocs_knowledge.problems import UsageError


def files(_: click.Context, __: click.Parameter, typed: str) -> list[CompletionItem]:
    """For a value that is often a file, but may be a name, an address or text."""
    return [CompletionItem(typed, type="file")]


def contexts(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from mkdocs_knowledge.project.project import Project

    vault = context.params.get("vault") or context.params.get("vault_folder")
    try:
        folders = Project.find(vault).contexts()
    except (UsageError, OSError):
        return []
    return [name for name in folders if name.startswith(typed)]
