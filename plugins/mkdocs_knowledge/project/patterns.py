"""Finds a pattern of `exclude_docs` or `draft_docs` that fails only because of how it is typed."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from mkdocs_knowledge.paths import fold

_DECORATION = re.compile(r"""^[\s\[]*(?:[-*•]\s+)?["'`]*|["'`\],;]*(?:\s+#.*)?\s*$""")
_SEPARATOR = re.compile(r"\s*[,;]\s*|(?<=/)\s+|(?<=\.md)\s+")
_SPECIAL = re.compile(r"[\[\]]|^[#!]")


def find_mistyped(
    patterns: Iterable[str], docs: Path, paths: Callable[[], Sequence[str]]
) -> tuple[str, str] | None:
    """Return the first pattern that matches no file, with a plainer spelling that matches one.

    `paths` gives the vault's files. It is called only if a pattern has another spelling.
    """
    for pattern in patterns:
        others = [other for other in _spellings(pattern, docs) if other != pattern.rstrip()]
        if others and not _matches(pattern, paths()):
            meant = (other for other in others if _matches(other, paths()))
            if correction := next(meant, None):
                return pattern.strip(), correction
    return None


def _spellings(pattern: str, docs: Path) -> Iterator[str]:
    typed = pattern.strip()
    if _SPECIAL.search(typed) and (docs / typed.lstrip("/")).exists():
        yield _SPECIAL.sub(r"\\\g<0>", typed)
    if typed.startswith(("#", "!")):
        return
    for part in filter(None, _SEPARATOR.split(_DECORATION.sub("", pattern))):
        path = re.sub(r"[\\/]+", "/", _DECORATION.sub("", part)).removeprefix("./")
        yield path
        if (below_docs := f"/{path}".partition(f"/{docs.name}/")[2]) not in ("", "*", "**"):
            yield f"/{below_docs}"
        if path[-1:].isalnum() and "." not in path and "*" not in path:
            yield f"{path}.md"


def _matches(pattern: str, paths: Sequence[str]) -> bool:
    try:
        spec = GitIgnoreSpec.from_lines([fold(pattern)])
    except ValueError:
        return False
    return any(spec.match_file(fold(path)) for path in paths)
