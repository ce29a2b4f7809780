"""All that follows from the settings alone. It holds for a build, or for a server's many."""

from dataclasses import dataclass
from functools import cached_property
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_knowledge.project.config import read_config_file
from mkdocs_knowledge.project.options import Flavor, Options
from mkdocs_knowledge.project.project import Project, ProjectSettings
from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.project.validation import EXCLUSIONS
from mkdocs_knowledge.site.invocation import Invocation
from mkdocs_knowledge.site.theme.banners import preview_notice
from mkdocs_knowledge.site.theme.config import configure_theme
from mkdocs_knowledge.text.i18n import Labels
from mkdocs_knowledge.wiki.urls import Url, UrlStyle, encode


@dataclass(frozen=True)
class BuildContext:
    config: MkDocsConfig
    options: Options
    invocation: Invocation
    root: Path
    site: Path
    project: Project
    has_markdown_extensions: bool
    style: UrlStyle
    base_path: str
    """Where the site is hosted, such as `/wiki/`."""
    language: str
    labels: Labels
    preview_notice: str | None

    @cached_property
    def settings(self) -> ProjectSettings:
        """As MkDocs has them when the files are read: a hook may have changed what is written."""
        specs = {name: self.config[name] for name in EXCLUSIONS if self.config[name]}
        exclusions = {
            name: tuple(str(p.pattern) for p in spec.patterns) for name, spec in specs.items()
        }
        return ProjectSettings(self.options, exclusions, self.has_markdown_extensions)

    @cached_property
    def scope(self) -> Scope:
        return self.project.scope(self.invocation.contexts, self.settings)

    @property
    def flavor(self) -> Flavor:
        return self.settings.flavor

    @property
    def site_name(self) -> str:
        """As text. In the settings it is HTML, like the description."""
        return unescape(self.config.site_name)

    @property
    def site_description(self) -> str:
        return unescape(self.config.site_description or "")

    def shows(self, feature: str) -> bool:
        return feature not in self.options.without

    def absolute(self, url: Url) -> str | None:
        """None unless `site_url` says where the site is hosted."""
        base = self.config.site_url
        return f"{base.removesuffix('/')}/{encode(url)}" if base else None


def set_up(config: MkDocsConfig, options: Options, invocation: Invocation) -> BuildContext:
    file = Path(config.config_file_path or "")
    written = read_config_file(file) if file.is_file() else {}
    configure_theme(config, written, previews="previews" not in options.without)
    language = str(config.theme.get("language") or "en")
    labels = Labels(language)
    is_preview = options.preview or invocation.preview
    settings_file = None if invocation.is_bare else file
    project = Project(
        Path(config.docs_dir).resolve(), settings_file, invocation.within, invocation.default
    )
    return BuildContext(
        config=config,
        options=options,
        invocation=invocation,
        root=Path(config.docs_dir),
        site=Path(config.site_dir),
        project=project,
        has_markdown_extensions=bool(written.get("markdown_extensions")),
        style=UrlStyle(config.use_directory_urls, options.slugify_urls),
        base_path=unquote(urlsplit(config.site_url or "/").path).rstrip("/") + "/",
        language=language,
        labels=labels,
        preview_notice=preview_notice(config.site_url, labels, asked=is_preview),
    )
