"""The `knowledge` command: one module for each group of subcommands, with no logic of its own."""

from mkdocs_knowledge.cli.group import main

__all__ = ["main"]
