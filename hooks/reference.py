"""Adds the reference of options and commands to the manual, from the code that defines them."""

import ast
import inspect
from collections.abc import Iterator
from itertools import pairwise

import click
import yaml
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from mkdocs_knowledge.cli import main
from mkdocs_knowledge.project.options import Options

WIDTH = 88


def on_files(files: Files, config: MkDocsConfig) -> None:
    for name, blocks in (("options", _options()), ("commands", _commands())):
        files.append(File.generated(config, f"reference/{name}.md", content="\n\n".join(blocks)))


def _options() -> Iterator[str]:
    yield "# Options"
    yield "The plugin's options go below `knowledge` in `mkdocs.yml`. Every command obeys them."
    yield "```yaml\nplugins:\n  - knowledge:\n      default: private\n```"
    defaults = Options()
    for name, docstring in _attribute_docstrings(Options):
        yield f"## `{name}`"
        yield docstring
        if (default := getattr(defaults, name)) is not None:
            yield f"Default: `{yaml.safe_dump(default).splitlines()[0]}`"


def _attribute_docstrings(owner: type) -> Iterator[tuple[str, str]]:
    """Python discards them, so they are read from the source."""
    definition = ast.parse(inspect.getsource(owner)).body[0]
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(docstring))):
                yield name, inspect.cleandoc(docstring)


def _commands() -> Iterator[str]:
    yield "# Commands"
    yield "[[command-line|The command line]] says what they have in common."
    settings = {"terminal_width": WIDTH, **main.context_settings}
    yield from _help(click.Context(main, info_name="knowledge", **settings))


def _help(context: click.Context) -> Iterator[str]:
    yield f"## `{context.command_path}`"
    yield f"```text\n{context.get_help()}\n```"
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if (command := group.get_command(context, name)) and not command.hidden:
                yield from _help(click.Context(command, context, name, **command.context_settings))
