"""The attachments that are published although no note uses them."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Set
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File

from mkdocs_knowledge.paths import VaultPath, folder_of, suffix
from mkdocs_knowledge.project.config import strings_in
from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.site.mkdocs.files import theme_folder

HOST_FILES = frozenset(
    {"CNAME", "_headers", "_redirects", "ads.txt", "humans.txt", "llms.txt", "robots.txt"}
    | {"favicon.ico", "apple-touch-icon.png"}
)
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_CSS_ADDRESS = re.compile(r"""(?:url\(|@import)\s*(?:"([^"]*)"|'([^']*)')|url\(\s*([^\s"')]+)""")


def fixed_files(attachments: Set[VaultPath], scope: Scope, config: MkDocsConfig) -> set[VaultPath]:
    """Return those that a host or the settings ask for by their paths, which no note may take."""
    settings = (config.extra_css, list(map(str, config.extra_javascript)), config.extra_templates)
    named = {_path("", text) for text in strings_in([*settings, config.theme, config.extra])}
    return {
        path for path in attachments if path in named or path in HOST_FILES or scope.includes(path)
    }


def wanted_by_site(
    attachments: Set[VaultPath],
    scope: Scope,
    files: Mapping[str, File],
    config: MkDocsConfig,
    nav: object,
) -> set[VaultPath]:
    named = {_path("", address) for address in strings_in(nav)}
    waiting = list(fixed_files(attachments, scope, config))
    waiting += (path for path in attachments if path in named or theme_folder(files[path], config))
    wanted = set(waiting)
    while waiting:
        used = set(_used_by_style_sheet(waiting.pop(), files)) & attachments - wanted
        wanted |= used
        waiting += used
    return wanted


def _used_by_style_sheet(path: VaultPath, files: Mapping[str, File]) -> Iterator[VaultPath]:
    if suffix(path) == "css":
        css = _CSS_COMMENT.sub("", files[path].content_bytes.decode(errors="replace"))
        for quotings in _CSS_ADDRESS.findall(css):
            yield _path(folder_of(path), "".join(quotings))


def _path(folder: str, address: str) -> VaultPath:
    location = unquote(address.partition("#")[0].partition("?")[0])
    return VaultPath(posixpath.normpath(posixpath.join(folder, location)).lstrip("/"))
