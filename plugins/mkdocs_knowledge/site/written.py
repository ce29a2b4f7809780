"""`mkdocs.yml` as it was written. MkDocs' own view of it has every default filled in."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from yaml_env_tag import construct_env_tag  # type: ignore[import-untyped]

from mkdocs_knowledge.site.doubts import doubts
from mkdocs_knowledge.vault.problems import UsageError
from mkdocs_knowledge.vault.slips import Slip, slip_behind
from mkdocs_knowledge.vault.text import decode

_LONGEST_INHERITANCE = 20


class _Loader(yaml.SafeLoader):
    """Passes over the tags that would import code: the file may belong to another site."""


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda *_: None)


def written_settings(file: Path) -> dict[str, Any]:
    """The top-level keys, with those of the files that it inherits from."""
    settings: dict[str, Any] = {}
    for _ in range(_LONGEST_INHERITANCE):
        own = _load(file)
        parent = own.pop("INHERIT", None)
        settings = _merged(own, settings)
        if not parent:
            return settings
        file = file.parent / str(parent)
    raise UsageError(f"{file}: `INHERIT` goes round in a circle.")


def written_options(settings: Path) -> dict[str, Any]:
    """Those of our plugin."""
    plugins = written_settings(settings).get("plugins")
    entries = plugins if isinstance(plugins, list) else [plugins]
    found = (entry.get("knowledge") for entry in entries if isinstance(entry, dict))
    return next((options for options in found if isinstance(options, dict)), {})


def strings_in(setting: object) -> Iterator[str]:
    """Every string among a setting's values, at any depth."""
    if isinstance(setting, str):
        yield setting
    elif isinstance(setting, Mapping | list):
        for item in setting.values() if isinstance(setting, Mapping) else setting:
            yield from strings_in(item)


def _merged(inherited: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """As MkDocs has it: mappings are merged at every depth, and all else is replaced."""
    return inherited | {
        key: _merged(inherited[key], value)
        if isinstance(value, dict) and isinstance(inherited.get(key), dict)
        else value
        for key, value in own.items()
    }


def _load(file: Path) -> dict[str, Any]:
    try:
        loader = _Loader(data := file.read_bytes())
        root = loader.get_single_node()
        if doubt := next(doubts(root), None):  # Before `<<` is merged, which may repeat a key.
            raise UsageError(f"{file}:{doubt.line}: {doubt.cause}. {doubt.remedy}.")
        settings = root and loader.construct_document(root)
    except OSError as error:
        raise UsageError(f"{file}: cannot be read ({error.strerror}).") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        line, cause, remedy = _slip(error, data)
        raise UsageError(f"{file}:{line}: not valid YAML ({cause}). {remedy}.") from None
    if not isinstance(settings, dict | None):
        raise UsageError(f"{file}:1: expected `key: value` lines.")
    return settings or {}


def _slip(error: Exception, data: bytes) -> Slip:
    if isinstance(error, yaml.reader.ReaderError):
        line = data.count(b"\n", 0, error.position) + 1
        return Slip(line, "MkDocs cannot read a character here", "Save the file as UTF-8")
    return slip_behind(error, decode(data))
