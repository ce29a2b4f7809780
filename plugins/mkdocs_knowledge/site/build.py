"""One build, stage by stage: read, withhold, parse, link, render, write."""

import logging
from collections.abc import Set
from pathlib import Path

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from mkdocs_knowledge.site.attachments import wanted_by_site
from mkdocs_knowledge.site.files import admit, review, url_of
from mkdocs_knowledge.site.flavors import Engines, site_flavor
from mkdocs_knowledge.site.invocation import Invocation
from mkdocs_knowledge.site.nav import prune
from mkdocs_knowledge.site.options import Options, scope_of
from mkdocs_knowledge.site.output import check_output, empty_output, mark_output
from mkdocs_knowledge.site.progress import Progress
from mkdocs_knowledge.site.publishing import Publishing, make_wiki
from mkdocs_knowledge.site.reading import Reading
from mkdocs_knowledge.site.report import Summary, log, log_problems, quieten_mkdocs
from mkdocs_knowledge.site.survey import Survey, SurveyedError
from mkdocs_knowledge.site.theme import asset_files, configure_theme
from mkdocs_knowledge.site.written import written_settings
from mkdocs_knowledge.vault.notes import Vault
from mkdocs_knowledge.vault.paths import VaultPath, holds, is_note
from mkdocs_knowledge.vault.problems import Kind, Problem
from mkdocs_knowledge.vault.properties import Flavor
from mkdocs_knowledge.vault.reader import Reader
from mkdocs_knowledge.wiki.findings import find_problems
from mkdocs_knowledge.wiki.graph import Wiki
from mkdocs_knowledge.wiki.urls import UrlStyle
from mkdocs_knowledge.wiki.withheld import WithheldNames


class Build:
    # Each of these is set by one stage, for the later ones.
    mkdocs_nav: Navigation
    nav: Navigation
    _reader: Reader
    _vault: Vault
    _reading: Reading
    _wiki: Wiki
    _publishing: Publishing
    _engines: Engines
    _unused: set[VaultPath]

    def __init__(self, config: MkDocsConfig, options: Options, invocation: Invocation) -> None:
        self._config, self._options, self._invocation = config, options, invocation
        self._root, self._site = Path(config.docs_dir), Path(config.site_dir)
        file = Path(config.config_file_path or "")
        written = written_settings(file) if file.is_file() else {}
        check_output(self._site, self._root)
        configure_theme(config, written)
        quieten_mkdocs(config)
        self._scope = scope_of(config, options, invocation)
        self._flavor = site_flavor(options, written)
        self._style = UrlStyle(config.use_directory_urls, options.slugify_urls)
        self._progress = Progress(wanted=log.isEnabledFor(logging.INFO))
        self._problems: list[Problem] = []

    def begin(self) -> None:
        empty_output(self._site)  # Even with `--dirty`: a note may have turned private.

    def withhold(self, files: Files) -> Files:
        self._reader = Reader(self._root, self._scope, owner=self._invocation.private)
        self._vault = self._reader.vault()
        return admit(files, self._vault, self._config)

    def place(self, files: Files) -> None:
        self._vault = review(files, self._vault, self._reader, self._config)
        for asset in asset_files(self._config):
            if asset.src_uri not in files.src_uris:
                files.append(asset)
        self._engines = Engines(self._config, self._options, self._flavor, self._vault)
        self._reading = Reading(self._vault, self._engines, self._style, files, self._config)
        self._progress.start("Reading", len(self._vault.notes))

    def prune_nav(self, files: Files) -> None:
        def report(path: str) -> None:
            if not any(holds(path, withheld) for withheld in self._vault.withheld):
                cause = f"`nav` names `{path}`, which does not exist"
                settings = VaultPath(Path(self._config.config_file_path or "mkdocs.yml").name)
                self._problems.append(Problem(settings, 1, cause, "Correct the entry", Kind.LINK))

        if self._config.nav:
            self._config.nav = prune(self._config.nav, files.src_uris, report)

    def prepare(self, markdown: str, page: Page) -> str:
        self._progress.advance()
        return self._reading.prepare(markdown, page)

    def link(self, env: Environment, files: Files) -> None:
        config, pages = self._config, dict(self._reading.articles())
        attachments = self._vault.attachments & files.src_uris.keys()
        optional = attachments - wanted_by_site(attachments, self._scope, files, config)
        self._wiki = make_wiki(pages, optional, self._style, files, config)
        if self._invocation.survey:
            raise SurveyedError(self._survey(attachments - optional, files))
        self._publishing = publishing = Publishing(self._wiki, pages, env, self._options, config)
        publishing.link()
        self._unused = publishing.drop_unused(files, optional)
        publishing.add_listings(files)
        publishing.add_search(files)
        automatic = config.nav is None and self.nav is self.mkdocs_nav
        publishing.navigate(
            self.nav, automatic=automatic, like_a_vault=self._flavor is Flavor.OBSIDIAN
        )
        mark_output(self._site, (file.dest_uri for file in files))
        self._progress.start("Writing", len(files.documentation_pages()))

    def _survey(self, wanted: Set[VaultPath], files: Files) -> Survey:
        used = {
            f.path: f.url
            for f in self._wiki.used_attachments()
            if f.path in self._vault.attachments
        }
        attachments = used | {path: url_of(files.src_uris[path]) for path in wanted}
        problems = (*self._problems, *self._vault.problems, *self._reading.problems)
        return Survey(
            self._config,
            self._options,
            self._reader,
            self._engines,
            self._vault,
            self._wiki,
            attachments,
            wanted,
            problems,
        )

    def complete(self, page: Page, *, with_tags: bool) -> None:
        self._progress.advance()
        self._publishing.complete(page, with_tags=with_tags)

    def finish(self) -> Summary:
        self._progress.clear()
        vault, links = self._vault, self._config.validation.links
        problems = [*self._problems, *vault.problems, *self._reading.problems]
        problems += [
            *self._publishing.problems,
            *find_problems(self._wiki, WithheldNames(vault, self._reader)),
        ]
        summary = Summary(
            flavor=self._flavor,
            notes=len(self._wiki.articles),
            listings=sum(len(listing.pages) for listing in self._wiki.listings.generated()),
            attachments=len(vault.attachments) - len(self._unused),
            unused_attachments=len(self._unused),
            withheld_notes=sum(is_note(f.path) and not f.outside for f in vault.withheld.values()),
            problems=log_problems(
                problems, {Kind.LINK: links.not_found, Kind.ANCHOR: links.anchors}
            ),
        )
        for line in str(summary).splitlines():
            log.info(line)
        return summary
