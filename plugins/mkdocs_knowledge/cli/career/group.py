"""`knowledge career`"""

import click


@click.group()
def career() -> None:
    """Keep the facts of a working life, and make CVs from them."""
