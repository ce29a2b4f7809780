"""The `knowledge` command: one module for each subcommand, with no logic of its own."""

from mkdocs_knowledge.cli.group import main

__all__ = ["main"]
