"""`knowledge memory`"""

import click


@click.group()
def memory() -> None:
    """Keep what agents produce, with its trace and its versions."""
