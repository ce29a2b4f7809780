"""The settings of a site that shape its wiki."""

import posixpath

from mkdocs_knowledge.paths import VaultPath


def nav_path(entry: str) -> VaultPath:
    return VaultPath(posixpath.normpath(entry.partition("#")[0]).lstrip("/"))
