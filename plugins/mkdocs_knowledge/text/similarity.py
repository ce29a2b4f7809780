"""Tells how alike two words or texts are."""

from os.path import commonprefix


def within_one_edit(typed: str, meant: str) -> bool:
    """Whether at most one letter is missing, extra, wrong or swapped with the next."""
    shared = len(commonprefix([typed, meant]))  # noqa: RUF071 - these are words, not paths
    typed, meant = typed[shared:], meant[shared:]
    swapped = typed[1::-1] + typed[2:]
    return typed[1:] in (meant, meant[1:]) or meant[1:] == typed or meant == swapped
