"""How two versions of a text differ."""

from collections import Counter
from difflib import unified_diff

_MOST_WORK = 20_000_000  # Lines times changed lines, which is what difflib's time grows with.


def change_summary(old: str, new: str) -> str:
    added, removed = _counts(old.splitlines(), new.splitlines())
    if added or removed:
        return f"{added:,} added and {removed:,} removed lines"
    return "the same text" if old.rstrip() == new.rstrip() else "lines in another order"


def diff(old: str, new: str, old_name: str, new_name: str) -> str | None:
    """None if it would take too long to find."""
    before, after = old.splitlines(), new.splitlines()
    moved = sum(a != b for a, b in zip(before, after, strict=False))
    changed = sum(_counts(before, after)) or moved
    if len(before) * min(changed, moved) > _MOST_WORK:
        return None
    return "\n".join(unified_diff(before, after, old_name, new_name, lineterm=""))


def _counts(before: list[str], after: list[str]) -> tuple[int, int]:
    old, new = Counter(before), Counter(after)
    return (new - old).total(), (old - new).total()
