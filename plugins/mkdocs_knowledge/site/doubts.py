"""Mistakes in `mkdocs.yml` that MkDocs passes over, and that would publish what it keeps back."""

import re
from collections.abc import Iterator

import yaml

from mkdocs_knowledge.vault.slips import Slip

_EXCLUSIONS = ("exclude_docs", "draft_docs")
_GUARDS = {name.replace("_", ""): name for name in (*_EXCLUSIONS, "docs_dir", "plugins")}
_LOOK_ALIKE = re.compile(r"^[“”‘’„\xa0]", re.MULTILINE)


def doubts(root: yaml.Node | None) -> Iterator[Slip]:
    seen = set()
    for key, value in root.value if isinstance(root, yaml.MappingNode) else ():
        line, typed = key.start_mark.line + 1, str(key.value)
        if not (name := _GUARDS.get("".join(filter(str.isalpha, typed.lower())))):
            continue
        if typed != name:
            yield Slip(line, f"MkDocs ignores `{typed}`", f"Write `{name}`")
        elif name in seen:
            yield Slip(line, f"`{name}` is given twice, and only the last would count", "Join them")
        elif name in _EXCLUSIONS and isinstance(value, yaml.ScalarNode):
            yield from _in_patterns(name, value, line)
        seen.add(name)


def _in_patterns(name: str, node: yaml.ScalarNode, line: int) -> Iterator[Slip]:
    last_line = node.end_mark.line - (node.style == ">") - (node.end_mark.column == 0)
    if node.style != "|" and last_line > node.start_mark.line and " " in node.value.strip():
        cause = f"the lines of `{name}` are joined into one pattern"
        yield Slip(line, cause, f"Write `{name}: |` above them")
    if _LOOK_ALIKE.search(node.value):
        cause = f"a pattern of `{name}` starts with a typographic quote or a no-break space"
        yield Slip(line, cause, "Remove it")
