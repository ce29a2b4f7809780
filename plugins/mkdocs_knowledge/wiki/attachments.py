"""The attachments that are published although no note uses them."""

import posixpath
import re
from collections.abc import Callable, Iterator, Set
from urllib.parse import unquote

from mkdocs_knowledge.paths import VaultPath, folder_of, suffix
from mkdocs_knowledge.project.config import strings_in
from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.wiki.config import SiteConfig

HOST_FILES = frozenset(
    {"CNAME", "_headers", "_redirects", "ads.txt", "humans.txt", "llms.txt", "robots.txt"}
    | {"favicon.ico", "apple-touch-icon.png"}
)
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_CSS_ADDRESS = re.compile(r"""(?:url\(|@import)\s*(?:"([^"]*)"|'([^']*)')|url\(\s*([^\s"')]+)""")


def fixed_files(attachments: Set[VaultPath], scope: Scope, config: SiteConfig) -> set[VaultPath]:
    """Return those that a host or the settings ask for by their paths, which no note may take."""
    named = HOST_FILES | {_path("", address) for address in config.addresses}
    return {path for path in attachments if path in named or scope.includes(path)}


def wanted_by_site(
    attachments: Set[VaultPath],
    scope: Scope,
    config: SiteConfig,
    nav: object,
    read: Callable[[VaultPath], bytes],
) -> set[VaultPath]:
    """Return the fixed files, those in `nav` or in the theme, and what their style sheets use."""
    named = config.theme_files | {_path("", address) for address in strings_in(nav)}
    wanted = fixed_files(attachments, scope, config) | {p for p in attachments if p in named}
    waiting = list(wanted)
    while waiting:
        if suffix(path := waiting.pop()) == "css":
            used = set(_used_by_style_sheet(path, read(path))) & attachments - wanted
            wanted |= used
            waiting += used
    return wanted


def _used_by_style_sheet(path: VaultPath, css: bytes) -> Iterator[VaultPath]:
    for quotings in _CSS_ADDRESS.findall(_CSS_COMMENT.sub("", css.decode(errors="replace"))):
        yield _path(folder_of(path), "".join(quotings))


def _path(folder: str, address: str) -> VaultPath:
    location = unquote(address.partition("#")[0].partition("?")[0])
    return VaultPath(posixpath.normpath(posixpath.join(folder, location)).lstrip("/"))
