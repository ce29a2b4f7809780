"""Identifies the running code, so that no other version's cached results are taken for its own."""

import sys
from functools import cache
from pathlib import Path

from mkdocs_knowledge.cache import digest

_PACKAGE = Path(__file__).parent


@cache
def code_version() -> str:
    """Our source as it stands, and every installed library: each leaves its version in a name."""
    sources = [file.read_text(encoding="utf-8") for file in sorted(_PACKAGE.rglob("*.py"))]
    folders = [folder for folder in map(Path, sys.path) if folder.is_dir()]
    libraries = sorted(entry.name for folder in folders for entry in folder.glob("*.dist-info"))
    return digest(sys.version, *libraries, *sources)
