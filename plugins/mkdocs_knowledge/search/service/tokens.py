"""How long a text is to a model whose tokenizer is not at hand."""

from math import ceil

_BYTES_PER_TOKEN = 3
"""English has about four and Chinese about three, so this errs towards too many tokens."""


def estimated_tokens(text: str) -> int:
    return ceil(len(text.encode()) / _BYTES_PER_TOKEN)
