"""All that follows from the settings alone. It holds for a build, or for a server's many."""

from dataclasses import dataclass
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_knowledge.site.flavors import site_flavor
from mkdocs_knowledge.site.invocation import Invocation
from mkdocs_knowledge.site.labels import Labels
from mkdocs_knowledge.site.options import Options, scope_of
from mkdocs_knowledge.site.preview import preview_notice
from mkdocs_knowledge.site.theme import configure_theme
from mkdocs_knowledge.site.written import written_settings
from mkdocs_knowledge.vault.properties import Flavor
from mkdocs_knowledge.vault.scope import Scope
from mkdocs_knowledge.wiki.urls import Url, UrlStyle, encode


@dataclass(frozen=True)
class Setup:
    config: MkDocsConfig
    options: Options
    invocation: Invocation
    root: Path
    site: Path
    scope: Scope
    flavor: Flavor
    style: UrlStyle
    base_path: str
    """Where the site is hosted, such as `/wiki/`."""
    language: str
    labels: Labels
    preview_notice: str | None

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


def set_up(config: MkDocsConfig, options: Options, invocation: Invocation) -> Setup:
    file = Path(config.config_file_path or "")
    written = written_settings(file) if file.is_file() else {}
    configure_theme(config, written, previews="previews" not in options.without)
    language = str(config.theme.get("language") or "en")
    labels = Labels(language)
    is_preview = options.preview or invocation.preview
    return Setup(
        config=config,
        options=options,
        invocation=invocation,
        root=Path(config.docs_dir),
        site=Path(config.site_dir),
        scope=scope_of(config, options, invocation),
        flavor=site_flavor(options, written),
        style=UrlStyle(config.use_directory_urls, options.slugify_urls),
        base_path=unquote(urlsplit(config.site_url or "/").path).rstrip("/") + "/",
        language=language,
        labels=labels,
        preview_notice=preview_notice(config.site_url, labels, asked=is_preview),
    )
