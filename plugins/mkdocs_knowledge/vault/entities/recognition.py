"""Tells an entity's file from other YAML. It reads lines, so that no mistake can hide one."""

import re
from pathlib import Path

from mkdocs_knowledge.paths import YAML_SUFFIXES, entity_type
from mkdocs_knowledge.vault.entities.kinds import KB, KINDS
from mkdocs_knowledge.vault.entities.source import key_name

_KEYS = frozenset(key for kind in KINDS.values() for key in kind.keys)
_TYPE = re.compile(rf"""\btype["']?\s*:\s*["']?(?:{"|".join(KINDS)})\b""", re.IGNORECASE)
_ID = re.compile(r"""\bid["']?\s*:""", re.IGNORECASE)
_TOP_LEVEL_KEY = re.compile(r"""^(?:- )?["']?(\w[\w -]{0,40})["']?:""", re.MULTILINE)


def may_hold_one(root: Path, path: str) -> bool:
    """Whether this is YAML anywhere below a `kb/`."""
    return (
        path.lower().endswith(YAML_SUFFIXES) and f"/{KB}/" in f"/{root.as_posix()}/{path}".lower()
    )


def is_entity(path: str, text: str, *, root: str = "") -> bool:
    """In a folder for entities, all is one but what is plainly not. Elsewhere it needs a header.

    `root` is the name of the vault's folder.
    """
    if entity_type(path) or entity_type(f"{root}/{path}"):
        return not _is_foreign(text)
    return bool(_TYPE.search(text) and _ID.search(text))


def _is_foreign(text: str) -> bool:
    """Such as a Compose file in a site's `kb/projects/`."""
    if _TYPE.search(text):
        return False
    keys = set(map(key_name, _TOP_LEVEL_KEY.findall(text)))
    return keys.isdisjoint({"id", "contact", "shareable"}) and len(keys - _KEYS) > len(keys & _KEYS)
