"""The searches that the benchmark compares, each driven in a real browser."""

import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, Page

from benchmarks.search_server import MeteredServer

BLANK_PAGE = "benchmark.html"


class Contender(NamedTuple):
    """`script` resolves to the ten addresses, and the milliseconds to the first and the last."""

    name: str
    page: str
    script: str


class Answer(NamedTuple):
    urls: list[str]
    first_ms: float
    last_ms: float
    size: int


MODULE = Contender(
    "search.js",
    BLANK_PAGE,
    """async (query) => {
      const start = performance.now();
      let first;
      const { search } = await import("/assets/knowledge/search.js");
      const hits = await search(query, { onProgress: () => (first ??= performance.now()) });
      const last = performance.now();
      return [hits.map((hit) => hit.url), (first ?? last) - start, last - start];
    }""",
)

BOX = Contender(
    "Search box",
    "index.html",
    """(query) => new Promise((resolve) => {
      const start = performance.now();
      let first;
      const box = document.querySelector(".knowledge-search");
      const status = box.querySelector("[role=status]");
      const loading = status.textContent;
      new MutationObserver(() => {
        const urls = [...box.querySelectorAll("[role=option]")].map((option) => option.href);
        const now = performance.now();
        if (urls.length) first ??= now;
        if (status.textContent !== loading) resolve([urls, (first ?? now) - start, now - start]);
      }).observe(box, { childList: true, subtree: true });
      box.querySelector("input").value = query;
      box.querySelector("input").focus();
    })""",
)

# Without its search box, and with the first result fetched ahead of the others.
PAGEFIND = Contender(
    "Pagefind",
    BLANK_PAGE,
    """async (query) => {
      const start = performance.now();
      const pagefind = await import("/pagefind/pagefind.js");
      const { results } = await pagefind.search(query);
      await results[0]?.data();
      const first = performance.now();
      const hits = await Promise.all(results.slice(0, 10).map((result) => result.data()));
      return [hits.map((hit) => hit.url), first - start, performance.now() - start];
    }""",
)


def run_pagefind(site: Path, urls: Iterable[str], staging: Path, language: str) -> None:
    """Pagefind gets what our index gets: the notes, without listings, backlinks or navigation."""
    for url in urls:
        page = unquote(url) + "index.html"
        (staging / page).parent.mkdir(parents=True, exist_ok=True)
        os.link(site / page, staging / page)
    options = {
        "--site": staging,
        "--output-path": site / "pagefind",
        "--root-selector": "article",
        "--exclude-selectors": ".knowledge-backlinks, .headerlink",
        "--force-language": language,
    }
    arguments = [f"{name}={value}" for name, value in options.items()]
    subprocess.run([sys.executable, "-m", "pagefind", "--silent", *arguments], check=True)


def ask_warm(
    browser: Browser, server: MeteredServer, contender: Contender, queries: list[str]
) -> list[Answer]:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(server.url + contender.page)
        return [_ask(page, server, contender, query) for query in queries]


def ask_cold(
    browser: Browser, server: MeteredServer, contender: Contender, query: str, *, slow: bool
) -> Answer:
    """In a new profile. The page itself loads at full speed, and is not counted."""
    with browser.new_context() as context:
        page = context.new_page()
        server.sent.clear()
        page.goto(server.url + contender.page)
        server.slow = slow
        try:
            return _ask(page, server, contender, query)
        finally:
            server.slow = False


def _ask(page: Page, server: MeteredServer, contender: Contender, query: str) -> Answer:
    urls, first_ms, last_ms = page.evaluate(contender.script, query)
    folders = ("/assets/knowledge/search", "/pagefind/")
    size = sum(size for path, size in server.sent if path.startswith(folders))
    return Answer([unquote(urlsplit(url).path)[1:] for url in urls], first_ms, last_ms, size)
