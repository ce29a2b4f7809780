"""What hundreds of tiny builds in one process need not do again and again.

None of it changes a byte of a site. The tests that start a process of their own run without it.
"""

import gc
from functools import cache
from pathlib import Path

import material
from jinja2 import BytecodeCache, FileSystemLoader
from mkdocs.theme import Theme

_MATERIAL = Path(material.__file__).parent


class _Compiled(BytecodeCache):
    """Jinja itself refuses the code of a template whose source has changed."""

    def __init__(self):
        self._code = {}

    def load_bytecode(self, bucket):
        bucket.bytecode_from_string(self._code.get(bucket.key, b""))

    def dump_bytecode(self, bucket):
        self._code[bucket.key] = bucket.bytecode_to_string()


def take_shortcuts(patch):
    _compile_templates_once(patch)
    _list_material_once(patch)
    # Each build would thaw what the last one froze, and search all of pytest's memory for garbage.
    patch.setattr(gc, "freeze", lambda: None)


def _compile_templates_once(patch):
    compiled, get_env = _Compiled(), Theme.get_env

    def caching_env(theme):
        environment = get_env(theme)
        environment.bytecode_cache = compiled
        return environment

    patch.setattr(Theme, "get_env", caching_env)


def _list_material_once(patch):
    """Without its 14,000 icons, which MkDocs lists only to drop them as hidden."""
    list_templates = FileSystemLoader.list_templates

    def names_in(folder):
        return list_templates(FileSystemLoader(folder))

    @cache
    def visible_in(folder):
        return [name for name in names_in(folder) if not name.startswith(".icons/")]

    def quick_list(loader):
        names = set()
        for folder in loader.searchpath:
            is_material = Path(folder).is_relative_to(_MATERIAL)
            names.update(visible_in(folder) if is_material else names_in(folder))
        return sorted(names)

    patch.setattr(FileSystemLoader, "list_templates", quick_list)
