"""Paths inside a vault, and how names are compared."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NewType

from mkdocs_knowledge.vault.entities.kinds import KB, TYPE_BY_FOLDER

VaultPath = NewType("VaultPath", str)
"""A path from the vault's root, with `/` between its parts. The root itself is empty."""

ROOT = VaultPath("")
NOTE_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
INDEX_STEMS = ("index", "readme")
DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)
"""Windows has no files whose names start like this."""
YAML_SUFFIXES = (".yaml", ".yml")

_LESSONS_FILE = re.compile(r"lessons[-_ ]?learn(?:ed|t)", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")
# What is dropped into an inbox is an attachment, and `.meta.yml` belongs to its folder.
_ENTITY = re.compile(
    rf"(?P<root>(?:(?!inbox/)[^/]*+/)*?{KB})/(?P<folder>{'|'.join(TYPE_BY_FOLDER)})/"
    r"(?:[^/]*+/)*+[^.][^/]*\.ya?ml",
    re.IGNORECASE | re.ASCII,
)


def fold(name: str) -> str:
    """The form in which names are compared: without case, composed, and with plain spaces."""
    if name.isascii():
        return name.lower()
    # macOS puts a narrow space into the names of screenshots, which nobody types.
    return unicodedata.normalize("NFC", name.casefold()).replace("\u202f", " ").replace("\xa0", " ")


def natural(name: str) -> str:
    """A sort key that ignores case and accents, and puts `2` before `10`."""
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    return _DIGITS.sub(lambda digits: digits[0].zfill(12), decomposed)


def is_note(path: str) -> bool:
    """Whether it is Markdown, or lies where an entity does."""
    return is_markdown(path) or bool(entity_type(path))


def is_markdown(path: str) -> bool:
    return path.lower().endswith(NOTE_SUFFIXES)


def entity_type(path: str) -> str | None:
    """The type of entity that a file is by its place."""
    found = path.lower().endswith(YAML_SUFFIXES) and _ENTITY.fullmatch(path)
    return TYPE_BY_FOLDER[found["folder"].lower()] if found else None


def entity_root(path: str) -> str:
    """The `kb/` that holds an entity."""
    return found["root"] if (found := _ENTITY.fullmatch(path)) else KB


def is_index(path: str) -> bool:
    """Whether this note stands for its folder."""
    return stem(path).lower() in INDEX_STEMS


def is_lessons_file(path: str) -> bool:
    """Whether this is a `lessons-learned.md`, in any spelling, which has a section per lesson."""
    return is_note(path) and bool(_LESSONS_FILE.fullmatch(stem(path)))


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def stem(path: str) -> str:
    """The file's name, without its suffix if it is a note."""
    name = name_of(path)
    return name.rpartition(".")[0] if is_note(path) else name


def suffix(path: str) -> str:
    """The file's suffix in lower case, without the dot."""
    _, dot, ending = name_of(path).rpartition(".")
    return ending.lower() if dot else ""


def folder_of(path: str) -> VaultPath:
    return VaultPath(path.rpartition("/")[0])


def join(folder: str, name: str) -> VaultPath:
    return VaultPath(f"{folder}/{name}" if folder else name)


def folders_above(path: str) -> Iterator[VaultPath]:
    """The folders that hold a path, from the nearest to the root."""
    while path:
        path = folder_of(path)
        yield path


def holds(folder: str, path: str) -> bool:
    return not folder or fold(f"{path}/").startswith(fold(f"{folder}/"))
