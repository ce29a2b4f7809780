"""Neighbouring items, gathered into groups of a limited size."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def pack(items: Iterable[Item], size_of: Callable[[Item], int], limit: int) -> list[list[Item]]:
    """There is always a group, and an item over the limit gets one of its own."""
    groups: list[list[Item]] = [[]]
    filled = 0
    for item in items:
        size = size_of(item)
        if filled and filled + size > limit:
            groups.append([])
            filled = 0
        groups[-1].append(item)
        filled += size
    return groups
