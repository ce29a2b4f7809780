"""Mistakes in `mkdocs.yml` that MkDocs passes over, though they would do harm."""

import re
from collections.abc import Iterator

import yaml

from mkdocs_knowledge.vault import limits
from mkdocs_knowledge.vault.slips import Slip

_EXCLUSIONS = ("exclude_docs", "draft_docs")
_GUARDS = {name.replace("_", ""): name for name in (*_EXCLUSIONS, "docs_dir", "plugins")}
_LOOK_ALIKE = re.compile(r"^[“”‘’„\xa0]", re.MULTILINE)


def doubts(root: yaml.Node | None) -> Iterator[Slip]:
    if root and _has_too_many_values(root):
        cause = f"with its aliases expanded, it has more than {limits.SETTINGS_VALUES:,} values"
        yield Slip(1, cause, "Use fewer aliases")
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


def _has_too_many_values(root: yaml.Node) -> bool:
    nodes = [root]
    for node in nodes:
        if isinstance(node, yaml.MappingNode):
            nodes += (value for _, value in node.value)
        elif isinstance(node, yaml.SequenceNode):
            nodes += node.value
        if len(nodes) > limits.SETTINGS_VALUES:
            return True
    return False


def _in_patterns(name: str, node: yaml.ScalarNode, line: int) -> Iterator[Slip]:
    last_line = node.end_mark.line - (node.style == ">") - (node.end_mark.column == 0)
    if node.style != "|" and last_line > node.start_mark.line and " " in node.value.strip():
        cause = f"the lines of `{name}` are joined into one pattern"
        yield Slip(line, cause, f"Write `{name}: |` above them")
    if _LOOK_ALIKE.search(node.value):
        cause = f"a pattern of `{name}` starts with a typographic quote or a no-break space"
        yield Slip(line, cause, "Remove it")
