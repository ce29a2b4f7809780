"""`knowledge pattern`"""

import click


@click.group()
def pattern() -> None:
    """Use, discover and draft reusable templates."""
