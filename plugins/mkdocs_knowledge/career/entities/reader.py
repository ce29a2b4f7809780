"""The extension that makes a note of each entity. That note is all that the wiki sees of it."""

import re
from pathlib import Path

from mkdocs_knowledge.career.entities.kinds import KB, KINDS, YAML_SUFFIXES, entity_type, key_name
from mkdocs_knowledge.extensions import NoteContent, Reader, SourceFile

LOCALES = Path(__file__).parents[1] / "locales"

_KEYS = frozenset(key for kind in KINDS.values() for key in kind.keys)
_TYPE = re.compile(rf"""\btype["']?\s*:\s*["']?(?:{"|".join(KINDS)})\b""", re.IGNORECASE)
_ID = re.compile(r"""\bid["']?\s*:""", re.IGNORECASE)
_TOP_LEVEL_KEY = re.compile(r"""^(?:- )?["']?(\w[\w -]{0,40})["']?:""", re.MULTILINE)


class EntityReader(Reader):
    suffixes = YAML_SUFFIXES
    noun = "an entity"
    remedy = "Keep it in its folder of `kb/`. `knowledge career validate` lists its mistakes"
    needs_marker = True
    locales = LOCALES
    state_files = ("graph-index.yaml", "graph-index.yml")

    def claims(self, path: str) -> bool:
        return bool(entity_type(path))

    def may_own(self, root: Path, path: str) -> bool:
        """An entity can lie in the wrong folder, and the vault can be `kb/` itself."""
        return f"/{KB}/" in f"/{root.as_posix()}/{path}".lower()

    def owns(self, root: Path, path: str, text: str) -> bool:
        return is_entity(path, text, root=root.name)

    def read(self, file: SourceFile) -> NoteContent:
        from mkdocs_knowledge.career.entities.notes import EntityFile  # Most vaults have none.

        return EntityFile(file).content()


def is_entity(path: str, text: str, *, root: str = "") -> bool:
    """Tell an entity from other YAML. It reads lines, so that no mistake can hide one.

    In a folder for entities, all is one but what is plainly not. Elsewhere it needs a header.
    `root` is the name of the vault's folder.
    """
    if entity_type(path) or entity_type(f"{root}/{path}"):
        return not _is_foreign(text)
    return bool(_TYPE.search(text) and _ID.search(text))


def _is_foreign(text: str) -> bool:
    """Whether YAML is plainly no entity, such as a Compose file in a site's `kb/projects/`."""
    if _TYPE.search(text):
        return False
    keys = set(map(key_name, _TOP_LEVEL_KEY.findall(text)))
    return keys.isdisjoint({"id", "contact", "shareable"}) and len(keys - _KEYS) > len(keys & _KEYS)


entities = EntityReader()
