"""Reads `mkdocs.yml` as it is written, without MkDocs and the defaults that it fills in."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from yaml_env_tag import construct_env_tag  # type: ignore[import-untyped]

from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.validation import PLUGIN, check_config
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.yamlio.loading import YamlError, explain_error

_LONGEST_INHERITANCE = 20


class _Loader(yaml.SafeLoader):
    """A loader that skips the tags which import code: the file may be another site's."""


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda *_: None)


def read_config_file(file: Path) -> dict[str, Any]:
    """Return the top-level keys, with those of the files that it inherits from."""
    settings: dict[str, Any] = {}
    for _ in range(_LONGEST_INHERITANCE):
        own = _load(file)
        parent = own.pop("INHERIT", None)
        settings = _merged(own, settings)
        if not parent:
            return settings
        file = file.parent / str(parent)
    raise UsageError(f"{file}: `INHERIT` goes round in a circle.")


def plugin_options(config: Mapping[str, Any]) -> dict[str, Any]:
    """Return what stands below our plugin's name, without MkDocs' own switch."""
    plugins = config.get("plugins")
    entries = plugins if isinstance(plugins, list) else [plugins]
    found = (entry.get(PLUGIN) for entry in entries if isinstance(entry, dict))
    options = next((options for options in found if isinstance(options, dict)), {})
    return {name: value for name, value in options.items() if name != "enabled"}


def plugin_names(config: Mapping[str, Any]) -> list[str]:
    """Return the name of each plugin that is listed."""
    plugins = config.get("plugins") or []
    entries = plugins if isinstance(plugins, list | dict) else [plugins]
    return [str(next(iter(entry), "") if isinstance(entry, dict) else entry) for entry in entries]


def place_of(text: str, file: Path | None) -> str:
    """Return `file:line` for the first line that holds a text, as a message starts with it."""
    lines = decode(file.read_bytes()).split("\n") if file and file.is_file() else []
    numbers = (number for number, line in enumerate(lines, 1) if text in line)
    return f"{file}:{next(numbers, 1)}"


def strings_in(setting: object) -> Iterator[str]:
    """Yield every string among a setting's values, at any depth."""
    if isinstance(setting, str):
        yield setting
    elif isinstance(setting, Mapping | list):
        for item in setting.values() if isinstance(setting, Mapping) else setting:
            yield from strings_in(item)


def _merged(inherited: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Merge as MkDocs does: mappings at every depth, while all else is replaced."""
    return inherited | {
        key: _merged(inherited[key], value)
        if isinstance(value, dict) and isinstance(inherited.get(key), dict)
        else value
        for key, value in own.items()
    }


def _load(file: Path) -> dict[str, Any]:
    try:
        loader = _Loader(data := file.read_bytes())
        if root := loader.get_single_node():
            check_config(root)  # Before `<<` is merged, which repeats keys.
        settings = root and loader.construct_document(root)
    except OSError as error:
        raise UsageError(f"{file}: cannot be read ({error.strerror}).") from None
    except YamlError as error:
        raise UsageError(f"{file}:{error}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UsageError(f"{file}:{_explain(error, data)}") from None
    if not isinstance(settings, dict | None):
        raise UsageError(f"{file}:1: expected `key: value` lines.")
    return settings or {}


def _explain(error: Exception, data: bytes) -> YamlError:
    if isinstance(error, yaml.reader.ReaderError):
        line = data.count(b"\n", 0, error.position) + 1
        return YamlError(line, "MkDocs cannot read a character here", "Save the file as UTF-8")
    return explain_error(error, decode(data))
