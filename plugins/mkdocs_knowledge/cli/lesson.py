"""`knowledge lesson`"""

import click


@click.group()
def lesson() -> None:
    """Record what went wrong and how it was solved, and find it again."""
