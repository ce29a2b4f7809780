"""The settings of a site that shape its wiki, free of MkDocs' own types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from mkdocs_knowledge.project.options import Flavor, Options
from mkdocs_knowledge.project.project import ProjectSettings
from mkdocs_knowledge.text.i18n import Labels
from mkdocs_knowledge.wiki.urls import Url, UrlStyle, encode


@dataclass(frozen=True)
class SiteConfig:
    """The defaults are those of a vault without a `mkdocs.yml`. Texts are plain, not HTML."""

    root: Path
    """The folder of the notes."""
    name: str
    settings: ProjectSettings = field(default_factory=ProjectSettings)
    file: Path | None = None
    description: str = ""
    author: str = ""
    url: str = ""
    directory_urls: bool = True
    nav: Any = None
    markdown_extensions: Sequence[Any] = ("toc", "tables", "fenced_code")
    extension_settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    addresses: Sequence[str] = ()
    """Each text in the settings that may name a file, such as a logo or a style sheet."""
    theme_files: frozenset[str] = frozenset()
    static_templates: frozenset[str] = frozenset()
    has_search: bool = True
    """False where Material's own search stays."""
    has_blog: bool = False
    redirected: frozenset[str] = frozenset()
    """The former paths that the `redirects` plugin forwards."""

    @property
    def options(self) -> Options:
        return self.settings.options

    @property
    def language(self) -> str:
        return self.settings.language

    @property
    def is_obsidian(self) -> bool:
        return self.settings.flavor is Flavor.OBSIDIAN

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.language)

    @cached_property
    def style(self) -> UrlStyle:
        slugs = self.options.slugify_urls
        slugs = self.is_obsidian if slugs is None else slugs
        return UrlStyle(self.directory_urls, slugs, folder_notes=self.is_obsidian)

    @cached_property
    def base_path(self) -> str:
        """Where the site is hosted, such as `/wiki/`."""
        return unquote(urlsplit(self.url).path).rstrip("/") + "/"

    def shows(self, feature: str) -> bool:
        return feature not in self.options.without

    def absolute(self, url: Url) -> str | None:
        """Return a page's full address, if `site_url` says where the site is hosted."""
        return f"{self.url.removesuffix('/')}/{encode(url)}" if self.url else None
