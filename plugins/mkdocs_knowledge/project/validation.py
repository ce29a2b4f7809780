"""Finds the mistakes in `mkdocs.yml` that MkDocs passes over, though they would publish notes."""

import re
from collections.abc import Iterator
from itertools import chain

import yaml

from mkdocs_knowledge import limits
from mkdocs_knowledge.text.similarity import within_one_edit
from mkdocs_knowledge.yamlio.loading import YamlMistake

PLUGIN = "knowledge"
EXCLUSIONS = ("exclude_docs", "draft_docs")

_GUARDS = {name.replace("_", ""): name for name in (*EXCLUSIONS, "docs_dir", "plugins")}
_OTHER_NAMES = dict.fromkeys(
    "exclude excludes excluded excludefiles excludedfiles excludedirs excludefolders excludenotes "
    "excludepatterns docsexclude ignore ignoredocs ignorefiles ignorepatterns privatedocs".split(),
    "exclude_docs",
) | dict.fromkeys(("draft", "drafts"), "draft_docs")
_MOVE_TO_OPTIONS = f"Put it below `- {PLUGIN}:` in `plugins`, indented by four more spaces"
_LOOK_ALIKE = re.compile(r"^[“”‘’„\xa0]", re.MULTILINE)
_SETTING = re.compile(
    r"^\s*(default|context|plugins|exclude_docs|draft_docs):(?:\s|$)", re.MULTILINE
)

_Pair = tuple[yaml.Node, yaml.Node]


def find_mistakes(root: yaml.Node | None) -> Iterator[YamlMistake]:
    if root and _has_too_many_values(root):
        cause = f"with its aliases expanded, it has more than {limits.SETTINGS_VALUES:,} values"
        return iter([YamlMistake(1, cause, "Use fewer aliases")])
    return chain(_in_top_level(root), _in_plugins(root), _misplaced(root))


def _has_too_many_values(root: yaml.Node) -> bool:
    nodes = [root]
    for node in nodes:
        nodes += _children(node)
        if len(nodes) > limits.SETTINGS_VALUES:
            return True
    return False


def _in_top_level(root: yaml.Node | None) -> Iterator[YamlMistake]:
    seen = set()
    for key, value in _pairs(root):
        line, typed = _line(key), str(key.value)
        if typed in ("context", "contexts"):
            yield YamlMistake(line, f"MkDocs ignores `{typed}` here", _MOVE_TO_OPTIONS)
        if not (name := _setting_meant(typed)):
            continue
        if typed != name:
            yield YamlMistake(line, f"MkDocs ignores `{typed}`", f"Write `{name}`")
        elif name in seen:
            yield YamlMistake(
                line, f"`{name}` is given twice, and only the last would count", "Join them"
            )
        elif name in EXCLUSIONS:
            yield from _in_patterns(name, value, line)
        seen.add(name)


def _setting_meant(typed: str) -> str | None:
    letters = "".join(filter(str.isalpha, typed.lower()))
    near = (name for bare, name in _GUARDS.items() if within_one_edit(letters, bare))
    return next(near, _OTHER_NAMES.get(letters))


def _in_patterns(name: str, node: yaml.Node, line: int) -> Iterator[YamlMistake]:
    if not isinstance(node, yaml.ScalarNode):
        if node.tag != "!ENV":
            yield YamlMistake(
                line, f"`{name}` is no text", f"Write `{name}: |`, and a pattern a line"
            )
        return
    last_line = node.end_mark.line - (node.style == ">") - (node.end_mark.column == 0)
    if node.style != "|" and last_line > node.start_mark.line and " " in node.value.strip():
        cause = f"the lines of `{name}` are joined into one pattern"
        yield YamlMistake(line, cause, f"Write `{name}: |` above them")
    if _LOOK_ALIKE.search(node.value):
        cause = f"a pattern of `{name}` starts with a typographic quote or a no-break space"
        yield YamlMistake(line, cause, "Remove it")
    if setting := _SETTING.search(node.value):
        cause = f"`{setting[1]}` is indented, and so is read as a pattern of `{name}`"
        yield YamlMistake(line, cause, "Move it to its place")


def _in_plugins(root: yaml.Node | None) -> Iterator[YamlMistake]:
    is_listed = False
    for key, options in _plugins(root):
        typed = str(key.value)
        if typed != PLUGIN and within_one_edit(typed.lower().removeprefix("mkdocs-"), PLUGIN):
            yield YamlMistake(_line(key), f"there is no plugin `{typed}`", f"Write `{PLUGIN}`")
        if typed != PLUGIN:
            continue
        if is_listed:
            yield YamlMistake(_line(key), f"`{PLUGIN}` is listed twice", "Join the two")
        is_listed, seen = True, set()
        for option, _ in _pairs(options):
            if (name := str(option.value)) in seen:
                yield YamlMistake(_line(option), f"`{name}` is given twice", "Keep one")
            seen.add(name)


def _misplaced(root: yaml.Node | None) -> Iterator[YamlMistake]:
    """Find a setting of ours, or an exclusion, at a place where nothing reads it.

    Nodes are compared by identity, so what an alias or `<<` also brings to its place is no mistake.
    """
    ours = [options for key, options in _plugins(root) if key.value == PLUGIN]
    read = {id(node) for options in ours for node in _descendants(options)}
    read |= {id(value) for _, value in _pairs(root) if value.value not in ("private", "shareable")}
    settings = (value for key, value in _pairs(root) if key.value != "nav")
    nested = (node for setting in settings for node in _descendants(setting))
    for key, value in (pair for node in (root, *nested) for pair in _pairs(node)):
        if key.value in EXCLUSIONS and id(value) not in read:
            yield YamlMistake(
                _line(key), f"MkDocs ignores `{key.value}` here", "Remove its indentation"
            )
        elif key.value == "default" and value.value == "private" and id(value) not in read:
            yield YamlMistake(_line(key), "MkDocs ignores `default` here", _MOVE_TO_OPTIONS)
    for key, value in _pairs(root):
        if key.value == PLUGIN and not any(value is options for options in ours):
            yield YamlMistake(_line(key), f"MkDocs ignores `{PLUGIN}` here", "List it in `plugins`")


def _plugins(root: yaml.Node | None) -> Iterator[_Pair]:
    """Yield each plugin's name with its options. `plugins` may be a list or a mapping."""
    for plugins in (value for key, value in _pairs(root) if key.value == "plugins"):
        for entry in plugins.value if isinstance(plugins, yaml.SequenceNode) else [plugins]:
            yield from [(entry, entry)] if isinstance(entry, yaml.ScalarNode) else _pairs(entry)


def _pairs(node: yaml.Node | None) -> list[_Pair]:
    return node.value if isinstance(node, yaml.MappingNode) else []


def _children(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.SequenceNode):
        return list(node.value)
    return [value for _, value in _pairs(node)]


def _descendants(root: yaml.Node) -> list[yaml.Node]:
    nodes = [root]
    for node in nodes:
        nodes += _children(node)
    return nodes


def _line(node: yaml.Node) -> int:
    return node.start_mark.line + 1
