"""What a server answers, for a site that is built the direct way."""

import time
from html import escape
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from mkdocs_knowledge.problems import log_problems
from mkdocs_knowledge.site.mkdocs.direct import DirectBuild
from mkdocs_knowledge.site.model import THEME_PAGES, Site
from mkdocs_knowledge.site.report import problem_levels
from mkdocs_knowledge.vault.photos import without_location
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.diagnostics import find_problems
from mkdocs_knowledge.wiki.urls import Url, file_of

_FRESH_ENOUGH = 0.5
"""Seconds for which a page's pictures and scripts are served without another look at the vault."""
_NOTICE = '<aside class="knowledge-problems" role="alert">{}</aside></body>'


class Response(NamedTuple):
    file: str
    content: bytes
    status: HTTPStatus = HTTPStatus.OK


class LiveSite:
    def __init__(self, build: DirectBuild) -> None:
        self._build, self._checked = build, time.monotonic()
        self._problems = set(build.workspace.publication.problems)

    def refresh(self) -> None:
        earlier = self._build.site
        if self._build.refresh():
            self._report(earlier)
        self._checked = time.monotonic()

    def answer(self, url: str) -> Response | None:
        """None for a file of the theme."""
        file = file_of(Url(url))
        if file in self._build.theme and file not in self._build.site.vault.attachments:
            return None
        if (
            file.endswith((".html", "/search.js"))
            or time.monotonic() - self._checked > _FRESH_ENOUGH
        ):
            self.refresh()
        site = self._build.site
        if (content := self._content(site, file)) is not None:
            return Response(file, content)
        if f"{file}/index.html" in site.pages or f"{url}/" in site.wiki.redirects.pages:
            return Response(f"{url}/", b"", HTTPStatus.FOUND)
        return Response("404.html", self._content(site, "404.html") or b"", HTTPStatus.NOT_FOUND)

    def _content(self, site: Site, file: str) -> bytes | None:
        if file in site.pages:
            return self._with_problems(site.page(file), site.pages[file][1])
        if file in THEME_PAGES:
            return site.theme_page(file)
        if source := site.attachment(file):
            content = without_location(source) if source.is_file() else None
            return content.read_bytes() if isinstance(content, Path) else content
        return site.data_file(file)

    def _with_problems(self, html: bytes, subject: object) -> bytes:
        """A broken link shows as such. These are the mistakes that a page would hide."""
        path = subject.path if isinstance(subject, Article) else None
        lines = sorted(escape(str(p)) for p in self._problems if p.path == path and not p.secret)
        notice = _NOTICE.format("<br>".join(lines)).encode()
        return notice.join(html.rsplit(b"</body>", 1)) if lines else html

    def _report(self, earlier: Site) -> None:
        """Log what is new in the notes that changed, and in those that led to one now gone."""
        wiki, before = self._build.site.wiki, earlier.wiki
        paths = {path for path, a in wiki.articles.items() if before.articles.get(path) is not a}
        for gone in before.articles.keys() - wiki.articles.keys():
            paths |= {link.source.path for link in before.backlinks(before.articles[gone])}
        articles = [wiki.articles[path] for path in paths & wiki.articles.keys()]
        known, self._problems = self._problems, set(self._build.workspace.publication.problems)
        found = [
            *(self._problems - known),
            *find_problems(wiki, self._build.withheld_names(), articles),
        ]
        log_problems(found, problem_levels(self._build.context.config))
