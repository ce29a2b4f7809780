"""Starts the browser in which pages and the site's search are measured."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright


@contextmanager
def launch() -> Iterator[Browser]:
    if not (program := shutil.which("chromium")):
        raise SystemExit("The benchmark needs `chromium` on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
