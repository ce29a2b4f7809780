"""Takes over MkDocs' server, to answer from the vault as it is now.

Each request for a page first looks for changes. So what is served never waits for the watcher,
whose only job is to make browsers reload.
"""

import re
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from html import escape
from http import HTTPStatus
from urllib.parse import quote, unquote
from wsgiref.types import StartResponse, WSGIEnvironment

from click import ClickException
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer

from mkdocs_knowledge import compat
from mkdocs_knowledge.problems import log
from mkdocs_knowledge.site.invocation import INVOCATION
from mkdocs_knowledge.site.mkdocs.build import Build
from mkdocs_knowledge.site.mkdocs.direct import DirectBuild
from mkdocs_knowledge.site.report import errors_logged
from mkdocs_knowledge.site.serve.live import LiveSite, Response
from mkdocs_knowledge.site.serve.owner_pages import render_owner_page
from mkdocs_knowledge.site.serve.watcher import Watcher
from mkdocs_knowledge.text.addresses import is_loopback

_LIVE_RELOAD = re.compile(r"/livereload/\d+/\d+")
_PORT = re.compile(r":\d+$")
_SETTLING = 0.02
"""Seconds without a change before a rebuild starts: saving one file is several events."""
_ERROR_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<title>The site does not build</title>
<body style="font: 16px/1.5 system-ui; margin: 3em auto; max-width: 50em; padding: 0 1em">
<h1>The site does not build</h1><pre style="white-space: pre-wrap">{}</pre>
<p>This page reloads when you have saved a correction.</p></body></html>"""


def take_over(
    server: LiveReloadServer, config: MkDocsConfig, build: Callable[[], Build | None], *, poll: bool
) -> None:
    watcher = Watcher(config.docs_dir, poll=poll)
    compat.replace_observer(server, watcher, filter(None, [config.theme.custom_dir]))
    server.build_delay = _SETTLING
    answers = _Answers(server, watcher, build)
    server.builder = answers.rebuild
    server.set_app(answers)


class _Answers:
    def __init__(
        self, server: LiveReloadServer, watcher: Watcher, build: Callable[[], Build | None]
    ) -> None:
        self._server, self._watcher, self._build = server, watcher, build
        self._build_everything, self._static = server.builder, server.get_app()
        self._lock = threading.Lock()
        self._error, self._invocation = "", INVOCATION.get()
        self._site = self._live_site()

    def rebuild(self) -> None:
        """It never raises: MkDocs would hold back every answer until a build succeeds."""
        with self._lock, self._catching_errors():
            if self._site and not self._error and not self._watcher.outside_changed.is_set():
                self._site.refresh()
                return
            self._watcher.outside_changed.clear()
            self._site, self._error = None, ""
            self._build_everything()
            self._site = self._live_site()

    def __call__(self, environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"].encode("latin-1").decode(errors="ignore")
        if self._invocation.private and not is_loopback(
            _PORT.sub("", environ.get("HTTP_HOST", ""))
        ):
            # A web page can point its own host name at this machine, and then read what we serve.
            return self._send(
                Response("refusal.txt", b"Use 127.0.0.1.", HTTPStatus.FORBIDDEN), respond
            )
        mount = unquote(self._server.mount_path)
        ours = path.startswith(mount) and not _LIVE_RELOAD.fullmatch(path)
        if ours and (answer := self._answer(path.removeprefix(mount))):
            return self._send(answer, respond)
        assert self._static, "MkDocs' server has its own application"
        return self._static(environ, respond)

    def _answer(self, url: str) -> Response | None:
        """None leaves it to MkDocs, which serves the files of the last whole build."""
        with self._lock:
            with self._catching_errors():
                if not self._error and (answer := self._owner_page(url)):
                    return answer
                if self._site and not self._error:
                    return self._site.answer(url)
            page = _ERROR_PAGE.format(escape(self._error)).encode()
            return (
                Response("error.html", page, HTTPStatus.INTERNAL_SERVER_ERROR)
                if self._error
                else None
            )

    def _owner_page(self, url: str) -> Response | None:
        page, build = self._invocation.owner_page, self._build()
        if not (page and f"{url.removesuffix('/')}/" == page.url and build and (way := build.way)):
            return None
        live, built = (
            self._site and self._site.answer("404.html"),
            build.context.site_dir / "404.html",
        )
        frame = live.content if live else built.read_bytes() if built.exists() else b""
        return Response("index.html", render_owner_page(page, way.workspace, way.wiki, frame))

    def _send(self, answer: Response, respond: StartResponse) -> Iterable[bytes]:
        server, content = self._server, answer.content
        if answer.file.endswith(".html"):
            content = compat.with_live_reload(server, content)
        headers = [
            ("Content-Type", compat.media_type(server, answer.file)),
            ("Cache-Control", "no-cache"),
        ]
        if answer.status is HTTPStatus.FOUND:
            headers.append(("Location", server.mount_path + quote(answer.file)))
        headers.append(("Content-Length", str(len(content))))
        respond(f"{answer.status.value} {answer.status.phrase}", headers)
        return [content]

    def _live_site(self) -> LiveSite | None:
        build = self._build()
        return (
            LiveSite(build.way)
            if build and build.live and isinstance(build.way, DirectBuild)
            else None
        )

    @contextmanager
    def _catching_errors(self) -> Iterator[None]:
        with errors_logged() as messages:
            try:
                yield
            except (Exception, SystemExit) as error:
                explained = isinstance(error, ClickException | SystemExit)
                log.error("%s", error if explained else traceback.format_exc())
                self._error = "\n".join(messages)
