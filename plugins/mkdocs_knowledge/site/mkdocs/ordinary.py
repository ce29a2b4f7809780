"""The ordinary way of building: MkDocs walks through the pages, so that hooks, other plugins and
the site's templates see every one."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import filterfalse

from jinja2 import Environment, Template
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from mkdocs_knowledge import compat
from mkdocs_knowledge.extensions import emitters
from mkdocs_knowledge.markup.parts import to_marked_html
from mkdocs_knowledge.paths import VaultPath, is_note
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.site.context import BuildContext
from mkdocs_knowledge.site.invocation import DryRunFinishedError
from mkdocs_knowledge.site.leaks import LeakCheck
from mkdocs_knowledge.site.mkdocs.events import PageEvents, has_listeners
from mkdocs_knowledge.site.mkdocs.files import admit, review, set_url, url_of
from mkdocs_knowledge.site.mkdocs.nav import drop_pages, outline
from mkdocs_knowledge.site.mkdocs.pages import UNDATED, update_date
from mkdocs_knowledge.site.output import Output
from mkdocs_knowledge.site.renderer import SiteRenderer
from mkdocs_knowledge.site.report import Summary, summarise
from mkdocs_knowledge.site.theme.blog import take_over_excerpt
from mkdocs_knowledge.site.theme.config import restyles_pages
from mkdocs_knowledge.site.theme.environment import TemplateEnvironment
from mkdocs_knowledge.site.theme.template_cache import PageRenderer
from mkdocs_knowledge.text.progress import Progress
from mkdocs_knowledge.wiki.articles import Article, Attachment
from mkdocs_knowledge.wiki.attachments import wanted_by_site
from mkdocs_knowledge.wiki.diagnostics import find_problems
from mkdocs_knowledge.wiki.flavors import Engines
from mkdocs_knowledge.wiki.loader import ArticleLoader
from mkdocs_knowledge.wiki.nav import prune, unlisted_in
from mkdocs_knowledge.wiki.publication import Publication, make_wiki
from mkdocs_knowledge.wiki.wiki import Wiki
from mkdocs_knowledge.wiki.withheld import WithheldNames


class OrdinaryBuild:
    # Each of these is set by one stage, for the later ones.
    walk: PageEvents
    _loader: ArticleLoader
    _nav: Navigation
    _unlisted: list[File]
    _automatic: bool
    _publication: Publication
    _renderer: SiteRenderer

    def __init__(self, context: BuildContext, output: Output, progress: Progress) -> None:
        self.context, self._config, self._progress = context, context.config, progress
        self.workspace = context.open_workspace()
        self.workspace.progress = progress
        self._reader, self.vault = self.workspace.reader, self.workspace.on_disk
        self.engines = Engines(context.site)
        has_secrets = context.options.leak_check and any(map(is_note, self.vault.withheld))
        self.leak_check = (
            LeakCheck(context.config, self.vault, self._reader, output) if has_secrets else None
        )
        self.notes_on_disk = self.vault.notes
        self._untouched: dict[Article, str] = {}
        self._problems: list[Problem] = []
        self._outline: object = None
        self._articles: dict[int, Article] = {}
        self._published = 0

    def withhold(self, files: Files) -> Files:
        return admit(files, self.vault, self._config)

    def place(self, files: Files) -> None:
        """Give each note, also those that other plugins have added, its URL and its text."""
        self.vault = review(files, self.vault, self._reader, self._config)
        self._loader = self.workspace.load(self.vault, self.context.site)
        self.walk = PageEvents(self._loader, files, self._config, self._progress)
        # Until the other plugins have chosen their posts and written their navigation.
        self._unlisted = [files.src_uris[path] for path in unlisted_in(self.vault)]
        for file in self._unlisted:
            file.inclusion = InclusionLevel.NOT_IN_NAV
            files.remove(file)

    def prune_nav(self, files: Files) -> None:
        for file in self._unlisted:
            files.append(file)
        self._config.nav, self._problems = prune(
            self._config.nav, files.src_uris, self.vault, self.context.site.file
        )

    def see_first_nav(self, nav: Navigation) -> None:
        self._outline = outline(nav.items)

    def see_last_nav(self, nav: Navigation) -> None:
        self._nav = nav
        self._automatic = self._config.nav is None and outline(nav.items) == self._outline
        if self._unlisted:
            drop_pages(nav, self._unlisted)

    def link(self, env: Environment, files: Files) -> None:
        pages = dict(self.walk.articles())
        self._articles = {id(page): article for article, page in pages.items()}
        attachments = self.vault.attachments & files.src_uris.keys()
        config = self.context.current_site()
        wanted = wanted_by_site(
            attachments,
            self.workspace.scope,
            config,
            config.nav,
            lambda p: files.src_uris[p].content_bytes,
        )
        notes = {article.path for article in pages}
        published = (f for f in files if f.src_uri not in notes and not f.inclusion.is_excluded())
        others = (Attachment(VaultPath(file.src_uri), url_of(file)) for file in published)
        self.wiki = wiki = make_wiki(config, pages, others, self.vault, wanted)
        urls = {path: url_of(files.src_uris[path]) for path in wanted}
        self._publication = Publication(
            config, self._loader, self.vault, wiki, urls, config.nav, self._problems
        )
        if self.context.invocation.dry_run:
            raise DryRunFinishedError(self._with_additions(files))
        templates = TemplateEnvironment(env, self.context)
        self._renderer = SiteRenderer(self.context, wiki, pages, templates)
        for file in files.documentation_pages():
            if file.page:
                file.page.update_date = UNDATED
        for article, page in pages.items():
            page.content, page.update_date = self._renderer.content(article), update_date(article)
            if self._is_untouched(article):
                self._untouched[article] = page.content
            take_over_excerpt(page, partial(self.walk.summarise, wiki, article))
        self._published = len(wanted) + self._drop_unused(wiki, files)
        self._add_files(files)
        self._navigate()
        self._enable_cache(templates, files)
        if self.leak_check:
            self.leak_check.see_files(files)
        self._progress.start("Writing", len(files.documentation_pages()))

    def complete(self, page: Page, *, with_tags: bool) -> None:
        self._progress.advance()
        if isinstance(page.meta.get("template"), Template):
            del page.meta["template"]  # MkDocs has it by now, and hooks expect a name or nothing.
        if article := self._articles.get(id(page)):
            untouched = page.content == self._untouched.pop(article, None)
            self._renderer.complete(article, page, with_tags=with_tags)
            if self.leak_check and untouched:
                self.leak_check.vouch(page.content or "", page.file.dest_uri)

    def see_output(self, html: str, page: Page | None, file: str) -> str:
        if self.leak_check:
            self.leak_check.see_page(html, file)
        return self._renderer.finish(html, page)

    def leaks(self) -> list[Problem]:
        return self.leak_check.leaks() if self.leak_check else []

    def finish(self) -> Summary:
        wiki = self._renderer.wiki
        problems = [*self._publication.problems, *self._renderer.problems]
        problems += find_problems(wiki, WithheldNames(self.vault.withheld))
        return summarise(self.context, self.vault, wiki, self._published, problems)

    def _is_untouched(self, article: Article) -> bool:
        """Whether its HTML is ours alone, from the note as it lies on disk."""
        note = self.notes_on_disk.get(article.path)
        if note is not self.vault.notes[article.path] or article.path in self.walk.rewritten:
            return False
        ours = self._loader.parsed(self._loader.notes[article.path]).document.parts
        return bool(self.engines.key(article.note)) and article.document.parts == ours

    def _with_additions(self, files: Files) -> Publication:
        made = (file for file in files if file.generated_by and file.generated_by != "knowledge")
        generated = {
            VaultPath(f.src_uri): f.content_bytes for f in made if not f.is_documentation_page()
        }
        leaks = partial(self._leaks_in, self.wiki, generated)
        return replace(
            self._publication, rewritten=self.walk.rewritten, generated=generated, leaks=leaks
        )

    def _leaks_in(self, wiki: Wiki, generated: Mapping[VaultPath, bytes]) -> list[Problem]:
        if not self.leak_check:
            return []
        for article in filterfalse(self._is_untouched, wiki.articles.values()):
            self.leak_check.see_page(
                f"{article.title}\n{to_marked_html(article.document.parts)}", article.path
            )
        for file in wiki.used_attachments():
            self.leak_check.see_page(
                generated.get(file.path, b"").decode(errors="ignore"), file.path
            )
        return self.leak_check.leaks()

    def _drop_unused(self, wiki: Wiki, files: Files) -> int:
        """Remove the attachments and libraries that no page uses. Count the attachments left."""
        used = {attachment.path: attachment.url for attachment in wiki.used_attachments()}
        for file in list(files):
            path = VaultPath(file.src_uri)
            if path in used:
                set_url(file, used[path])
            elif path in wiki.attachments or path.startswith(self._renderer.unused_libraries):
                files.remove(file)
        return len(used)

    def _add_files(self, files: Files) -> None:
        config, plugins = self._config, self._config.plugins
        for page, listing, number in self._renderer.listing_pages:
            files.append(page.file)
            # Listings come after MkDocs' walk, but plugins count on having seen every page.
            plugins.on_pre_page(page, config=config, files=files)
            plugins.on_page_markdown("", page=page, config=config, files=files)
            html = self._renderer.listing(listing, number)
            page.content = plugins.on_page_content(html, page=page, config=config, files=files)
        data = {
            path: content
            for emitter in emitters()
            for path, content in self._renderer.data(emitter).items()
        }
        for path, content in data.items():
            files.append(
                File.generated(config, path, content=content, inclusion=InclusionLevel.INCLUDED)
            )

    def _enable_cache(self, templates: TemplateEnvironment, files: Files) -> None:
        """Hooks that change a page's text, but not how it is rendered, need not forgo these."""
        config = self._config
        if has_listeners(config, "env", "page_context") or restyles_pages(config):
            return
        renderer = PageRenderer(templates, self._nav, self._renderer.sidebar, config)
        renderer.enable_cache(file.url for file in files)
        template = templates.env.from_string("{{ render(page) }}", {"render": renderer.render})
        for file in files.documentation_pages():
            if file.page:
                file.page.meta.setdefault("template", template)

    def _navigate(self) -> None:
        nav = self._renderer.navigate(None if self._automatic else self._nav)
        compat.replace_navigation(self._nav, nav)
