"""Identifies the running code, so that no other version's cached results are taken for its own."""

import os
import sys
from functools import cache
from pathlib import Path
from zlib import crc32

from mkdocs_knowledge.cache import digest

_PACKAGE = Path(__file__).parent


@cache
def code_version() -> str:
    """Our source as it stands, and every installed library: each leaves its version in a name."""
    files = (f"{top}/{name}" for top, _, names in os.walk(_PACKAGE) for name in names)
    sources = [_checksum(file) for file in sorted(files) if file.endswith((".py", ".html"))]
    names = (name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder))
    return digest(sys.version, *sorted(n for n in names if n.endswith(".dist-info")), *sources)


def _checksum(file: str) -> str:
    with open(file, "rb", buffering=0) as stream:
        return str(crc32(stream.read()))
