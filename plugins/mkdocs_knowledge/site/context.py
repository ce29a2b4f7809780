"""What one build, or a server's many, knows of its settings and of how it was started."""

from functools import cached_property
from html import unescape
from pathlib import Path
from posixpath import join

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_knowledge.project.config import read_config_file, strings_in
from mkdocs_knowledge.project.options import Options
from mkdocs_knowledge.project.project import Project, ProjectSettings
from mkdocs_knowledge.project.validation import EXCLUSIONS
from mkdocs_knowledge.site.invocation import Invocation
from mkdocs_knowledge.site.theme.additions import preview_notice
from mkdocs_knowledge.site.theme.config import configure_theme, has_our_search, is_on
from mkdocs_knowledge.site.theme.files import static_files
from mkdocs_knowledge.wiki.config import SiteConfig
from mkdocs_knowledge.workspace import Workspace


class BuildContext:
    def __init__(self, config: MkDocsConfig, options: Options, invocation: Invocation) -> None:
        self.config, self.options, self.invocation = config, options, invocation
        self.prefix = ""
        """The folder of the site that this build makes, if a plugin builds once per language."""
        self._docs = Path(config.docs_dir)
        file = Path(config.config_file_path or "")
        self._file = file if config.config_file_path and not invocation.is_bare else None
        self._written = read_config_file(file) if file.is_file() else {}
        configure_theme(config, self._written, options.without)

    @cached_property
    def site(self) -> SiteConfig:
        """As MkDocs has them when the files are read: a hook may have changed what is written."""
        return self.current_site()

    @cached_property
    def preview_notice(self) -> str | None:
        asked = self.options.preview or self.invocation.preview
        return preview_notice(self.config.site_url, self.site.labels, asked=asked)

    def open_workspace(self) -> Workspace:
        asked = self.invocation
        project = Project(self.site.root.resolve(), self._file, asked.within, asked.default)
        # A plugin that gathers several sites makes a new folder of them for each build.
        original = asked.copy_of or (None if self.site.root == self._docs else self._docs.resolve())
        return Workspace(
            project, asked.audience, asked.contexts, config=self.site, copy_of=original
        )

    def scripts(self) -> list[str]:
        """Return the hooks, and the other Python files that the settings name."""
        folder = Path(self.config.config_file_path or "").parent
        named = (folder / name for name in strings_in(self._written) if name.endswith(".py"))
        return [str(file) for file in named if file.is_file()]

    def current_site(self) -> SiteConfig:
        """Return the settings as they stand. Plugins go on changing them during a build."""
        config, redirects = self.config, self.config.plugins.get("redirects")
        scripts = list(map(str, config.extra_javascript))
        naming = [config.extra_css, scripts, config.extra_templates, config.theme, config.extra]
        return SiteConfig(
            root=Path(config.docs_dir),
            name=unescape(config.site_name),
            settings=self._settings(),
            file=self._file,
            description=unescape(config.site_description or ""),
            author=unescape(config.site_author or ""),
            url=join(config.site_url or "", self.prefix) if config.site_url else "",
            directory_urls=config.use_directory_urls,
            nav=config.nav,
            markdown_extensions=config.markdown_extensions,
            extension_settings=config.mdx_configs or {},
            addresses=list(strings_in(naming)),
            theme_files=static_files(config.theme.dirs, config.theme.static_templates),
            static_templates=frozenset(config.theme.static_templates),
            has_search=has_our_search(config),
            has_blog=any(name.split()[0].endswith("blog") for name in config.plugins),
            redirected=frozenset(redirects.config.get("redirect_maps", ()) if redirects else ()),
        )

    def _settings(self) -> ProjectSettings:
        specs = {name: self.config[name] for name in EXCLUSIONS if self.config[name]}
        return ProjectSettings(
            self.options,
            {name: tuple(str(p.pattern) for p in spec.patterns) for name, spec in specs.items()},
            has_markdown_extensions=bool(self._written.get("markdown_extensions")),
            language=str(self.config.theme.get("language") or "en"),
            encrypts=is_on(self.config, "encryptcontent") and not self.invocation.dry_run,
        )
