"""Finds the mistakes in `mkdocs.yml` that MkDocs passes over, though they would publish notes."""

import re
from collections.abc import Iterator
from itertools import chain

import yaml

from mkdocs_knowledge import limits
from mkdocs_knowledge.text.similarity import within_one_edit
from mkdocs_knowledge.yamlio.loading import YamlError, check_size, children_of, line_of, pairs_of

PLUGIN = "knowledge"
EXCLUSIONS = ("exclude_docs", "draft_docs")

_GUARDED_SETTINGS = {name.replace("_", ""): name for name in (*EXCLUSIONS, "docs_dir", "plugins")}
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


def check_config(root: yaml.Node) -> None:
    """Raise `YamlError` for the first mistake in the nodes of `mkdocs.yml`."""
    check_size([root], max_values=limits.SETTINGS_VALUES, max_depth=limits.SETTINGS_VALUES)
    for mistake in chain(_in_top_level(root), _in_plugins(root), _misplaced(root)):
        raise mistake


def _in_top_level(root: yaml.Node) -> Iterator[YamlError]:
    seen = set()
    for key, value in pairs_of(root):
        line, typed = line_of(key), str(key.value)
        if typed in ("context", "contexts"):
            yield YamlError(line, f"MkDocs ignores `{typed}` here", _MOVE_TO_OPTIONS)
        if not (name := _setting_meant(typed)):
            continue
        if typed != name:
            yield YamlError(line, f"MkDocs ignores `{typed}`", f"Write `{name}`")
        elif name in seen:
            yield YamlError(
                line, f"`{name}` is given twice, and only the last would count", "Join them"
            )
        elif name in EXCLUSIONS:
            yield from _in_patterns(name, value, line)
        seen.add(name)


def _setting_meant(typed: str) -> str | None:
    """Return the setting that a top-level key is, or is a misspelling of."""
    letters = "".join(filter(str.isalpha, typed.lower()))
    near = (name for bare, name in _GUARDED_SETTINGS.items() if within_one_edit(letters, bare))
    return next(near, _OTHER_NAMES.get(letters))


def _in_patterns(name: str, node: yaml.Node, line: int) -> Iterator[YamlError]:
    if not isinstance(node, yaml.ScalarNode):
        if node.tag != "!ENV":
            yield YamlError(
                line, f"`{name}` is no text", f"Write `{name}: |`, and a pattern a line"
            )
        return
    last_line = node.end_mark.line - (node.style == ">") - (node.end_mark.column == 0)
    if node.style != "|" and last_line > node.start_mark.line and " " in node.value.strip():
        cause = f"the lines of `{name}` are joined into one pattern"
        yield YamlError(line, cause, f"Write `{name}: |` above them")
    if _LOOK_ALIKE.search(node.value):
        cause = f"a pattern of `{name}` starts with a typographic quote or a no-break space"
        yield YamlError(line, cause, "Remove it")
    if setting := _SETTING.search(node.value):
        cause = f"`{setting[1]}` is indented, and so is read as a pattern of `{name}`"
        yield YamlError(line, cause, "Move it to its place")


def _in_plugins(root: yaml.Node) -> Iterator[YamlError]:
    is_listed = False
    for key, options in _plugins(root):
        typed = str(key.value)
        if typed != PLUGIN and within_one_edit(typed.lower().removeprefix("mkdocs-"), PLUGIN):
            yield YamlError(line_of(key), f"there is no plugin `{typed}`", f"Write `{PLUGIN}`")
        if typed != PLUGIN:
            continue
        if is_listed:
            yield YamlError(line_of(key), f"`{PLUGIN}` is listed twice", "Join the two")
        is_listed, seen = True, set()
        for option, _ in pairs_of(options):
            if (name := str(option.value)) in seen:
                yield YamlError(line_of(option), f"`{name}` is given twice", "Keep one")
            seen.add(name)


def _misplaced(root: yaml.Node) -> Iterator[YamlError]:
    """Find a setting of ours, or an exclusion, at a place where nothing reads it.

    Nodes are compared by identity, so what an alias or `<<` also brings to its place is no mistake.
    """
    ours = [options for key, options in _plugins(root) if key.value == PLUGIN]
    read = {id(node) for options in ours for node in _descendants(options)}
    read |= {
        id(value) for _, value in pairs_of(root) if value.value not in ("private", "shareable")
    }
    settings = (value for key, value in pairs_of(root) if key.value != "nav")
    nested = (node for setting in settings for node in _descendants(setting))
    for key, value in (pair for node in (root, *nested) for pair in pairs_of(node)):
        if key.value in EXCLUSIONS and id(value) not in read:
            yield YamlError(
                line_of(key), f"MkDocs ignores `{key.value}` here", "Remove its indentation"
            )
        elif key.value == "default" and value.value == "private" and id(value) not in read:
            yield YamlError(line_of(key), "MkDocs ignores `default` here", _MOVE_TO_OPTIONS)
    for key, value in pairs_of(root):
        if key.value == PLUGIN and not any(value is options for options in ours):
            yield YamlError(line_of(key), f"MkDocs ignores `{PLUGIN}` here", "List it in `plugins`")


def _plugins(root: yaml.Node) -> Iterator[_Pair]:
    """Yield each plugin's name with its options. `plugins` may be a list or a mapping."""
    for plugins in (value for key, value in pairs_of(root) if key.value == "plugins"):
        for entry in plugins.value if isinstance(plugins, yaml.SequenceNode) else [plugins]:
            yield from [(entry, entry)] if isinstance(entry, yaml.ScalarNode) else pairs_of(entry)


def _descendants(root: yaml.Node) -> list[yaml.Node]:
    nodes = [root]
    for node in nodes:
        nodes += children_of(node)
    return nodes
