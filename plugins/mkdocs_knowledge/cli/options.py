"""The arguments and options that several subcommands share."""

from pathlib import Path

import click

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

vault_argument = click.argument("vault", type=FOLDER, required=False)
vault_option = click.option(
    "--vault",
    type=FOLDER,
    help="The folder of notes. Default: that of the nearest mkdocs.yml, else the current one.",
)
context_option = click.option(
    "--context",
    "contexts",
    multiple=True,
    metavar="NAME",
    help="A context to use. May be repeated.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
verbose_option = click.option("-v", "--verbose", is_flag=True, help="List every problem.")
