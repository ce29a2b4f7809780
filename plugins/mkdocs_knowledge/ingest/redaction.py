"""Which values of a file of settings are secrets, so that no note or message may hold them."""

import os
import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote

from msgspec import Struct, to_builtins

from mkdocs_knowledge.ingest.yamlfile import SettingsFile

_SECRET_NAME = re.compile(
    r"token|secret|passw|api.?key|authorization|(?:tasks|events)\.url", re.IGNORECASE
)
_SHORTEST_SECRET = 8  # A shorter one, such as a local server's dummy key, may be any word.


def secrets_in(file: Struct, document: SettingsFile) -> tuple[str, ...]:
    """Known by the name of their setting or of their variable. The longest come first."""
    found = {text for place, text in _strings(to_builtins(file), "") if _SECRET_NAME.search(place)}
    found |= {
        os.environ.get(name, "").strip()
        for place, names in document.variables.items()
        for name in names
        if _SECRET_NAME.search(f"{place} {name}") or ".headers." in place
    }
    spellings = {form for text in found for form in (text, quote(text, safe=""))}
    long_enough = (text for text in spellings if len(text) >= _SHORTEST_SECRET)
    return tuple(sorted(long_enough, key=lambda text: (-len(text), text)))


def _strings(value: object, place: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _strings(inner, f"{place}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _strings(inner, place)
    elif isinstance(value, str):
        yield place, value
