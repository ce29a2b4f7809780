"""The static files of the theme, and our own assets. Listing them needs no MkDocs."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from importlib.resources import files
from pathlib import Path

from mkdocs_knowledge.paths import is_markdown

ASSETS_URL = "assets/knowledge"
TEMPLATES = Path(__file__).with_name("templates")
LIBRARIES = {
    "vendor/mathjax/": re.compile('class="(?:math math-|arithmatex")'),
    "vendor/mermaid/": re.compile('<div class="mermaid">'),
}
"""Each of these large libraries is published only if a page's HTML calls for it."""

_ASSETS = Path(__file__).with_name("assets")
_NOT_COPIED = re.compile(r"\.(?:pyc?|html)$|readme|^mkdocs_theme.yml$|^locales/", re.IGNORECASE)


def own_assets() -> dict[str, Path]:
    """Return the source of each, by its path in the site."""
    names = (name for name in sorted(_visible(_ASSETS)) if not name.endswith(".ts"))
    return {f"{ASSETS_URL}/{name}": _ASSETS / name for name in names}


def static_files(folders: Iterable[str | Path], templates: Collection[str]) -> frozenset[str]:
    """Return the paths of our assets, and of what MkDocs copies from a theme's folders."""
    names = (name for folder in folders for name in _visible(folder) if name not in templates)
    copied = (name for name in names if not (_NOT_COPIED.search(name) or is_markdown(name)))
    return frozenset([*copied, *own_assets()])


def material_folder() -> Path:
    return Path(str(files("material"))) / "templates"


def _visible(root: str | Path) -> Iterator[str]:
    for top, folders, names in os.walk(root):
        folders[:] = (name for name in folders if name[0] != ".")  # Material has 14,000 icons.
        prefix = "".join(f"{part}/" for part in Path(top).relative_to(root).parts)
        yield from (prefix + name for name in names if name[0] != ".")
