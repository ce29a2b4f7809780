"""Measure how soon each feature of a page shows, what it fetches, and the graph's longest tasks.

It takes a built site, and fails if a task reaches 200 ms.
"""

import argparse
import gzip
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, Response
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from benchmarks import chromium, measure
from benchmarks.inputs import evenly
from benchmarks.report import Report

LONGEST_TASK = 200
PATIENCE = 3000
"""The milliseconds after which a page counts as one without a feature."""
SAMPLE = 25
SCALES = (1, 2)
PARTS = ("graph", "notes")
VIEWPORT = {"width": 1400, "height": 900}
NEIGHBOURS = ".knowledge-neighbourhood__map a"
RESULTS = "#__results [role=option]"
SUGGESTIONS = ".knowledge-suggestions li"
# The browser reports every task of 50 ms or more.
RECORD_TASKS = """window.tasks = [];
new PerformanceObserver(list => tasks.push(...list.getEntries().map(task => task.duration)))
    .observe({ type: "longtask", buffered: true });"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass

    def send_error(self, code: int, *_: object) -> None:
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(Path(self.directory, "404.html").read_bytes())


@contextmanager
def hosted(site: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def open_page(browser: Browser, address: str, scale: int = 1) -> Page:
    page = browser.new_page(viewport=VIEWPORT, device_scale_factor=scale)
    page.route(lambda url: not url.startswith(address), lambda route: route.abort())
    return page


def load(page: Page, address: str) -> None:
    page.goto(f"{address}graph/")
    page.wait_for_selector(".knowledge-atlas[aria-busy=false]", timeout=120_000)


def point(page: Page) -> None:
    page.mouse.move(450, 300)
    page.mouse.move(1100, 700, steps=40)


def zoom(page: Page) -> None:
    page.mouse.move(820, 480)
    for distance in [-120] * 15 + [120] * 12:
        page.mouse.wheel(0, distance)
        page.wait_for_timeout(30)


def drag(page: Page) -> None:
    page.mouse.down()
    page.mouse.move(600, 350, steps=30)
    page.mouse.up()


def search(page: Page) -> None:
    page.get_by_role("searchbox").press_sequentially("plugins", delay=60)
    page.keyboard.press("ArrowDown")


def measure_graph(browser: Browser, address: str, scale: int, report: Report) -> None:
    page = open_page(browser, address, scale)
    page.add_init_script(RECORD_TASKS)
    steps: dict[str, Callable[[Page], None]] = {"load": partial(load, address=address)}
    steps |= {step.__name__: step for step in (point, zoom, drag, search)}
    table = report.table(f"The graph at {scale}x", "Seconds", "Longest task, ms")
    longest = 0.0
    for name, step in steps.items():
        seconds = measure.seconds(step, page)
        page.wait_for_timeout(300)
        tasks = page.evaluate("tasks.splice(0)")
        longest = max([longest, *tasks])
        table.add(name, seconds, max(tasks, default="Under 50"))
    page.close()
    report.expect_below("the graph's longest task", longest, LONGEST_TASK)


def fetched_by(browser: Browser, address: str, url: str) -> tuple[int, int, int]:
    """Return the gzipped bytes of our code and of the network, and the network's files."""
    page = open_page(browser, address)
    responses: list[Response] = []
    page.on("response", lambda response: responses.append(response))
    page.goto(address + url)
    page.keyboard.press("End")
    page.wait_for_load_state("networkidle")
    ours = [r for r in responses if "/assets/knowledge/" in r.url and "/vendor/" not in r.url]
    sizes = {response.url: len(gzip.compress(response.body())) for response in ours}
    network = [size for file, size in sizes.items() if "/network/" in file]
    page.close()
    return sum(sizes.values()) - sum(network), sum(network), len(network)


def waits(browser: Browser, address: str, url: str) -> dict[str, float]:
    """Return the seconds until each feature shows, with a cold cache, if the note has it."""
    page, found = open_page(browser, address), {}

    def wait(name: str, action: Callable[[], object], selector: str) -> None:
        start = time.perf_counter()
        action()
        with suppress(PlaywrightTimeoutError):
            page.wait_for_function("s => document.querySelector(s)", arg=selector, timeout=PATIENCE)
            found[name] = time.perf_counter() - start

    word = Path(url).parent.name.split("-")[0]
    wait("the page and its graph", partial(page.goto, address + url), NEIGHBOURS)
    if (link := page.locator(NEIGHBOURS).first).count():
        wait("a preview, after its rest of 350 ms", link.hover, ".knowledge-card")
    wait("related notes", partial(page.keyboard.press, "End"), ".knowledge-related li")
    wait("a page with search results", partial(page.goto, f"{address}{url}?q={word}"), RESULTS)
    wait("the 404 page's suggestions", partial(page.goto, f"{address}no/{word}/"), SUGGESTIONS)
    page.close()
    return found


def measure_notes(browser: Browser, address: str, site: Path, report: Report) -> None:
    notes = [file for file in sorted(site.rglob("index.html")) if b"data-note" in file.read_bytes()]
    urls = [file.relative_to(site).as_posix() for file in evenly(notes, SAMPLE)]
    results = [fetched_by(browser, address, url) for url in urls]
    table = report.table(f"Fetched by {len(urls)} notes", "Median", "Most")
    names = ("bytes of code", "bytes of network", "files of network")
    for name, values in zip(names, zip(*results, strict=True), strict=True):
        table.add(name, round(median(values)), max(values))
    timed = [waits(browser, address, url) for url in urls[::2]]
    timings = report.timings("Until it shows")
    for name in dict.fromkeys(name for found in timed for name in found):
        timings.record(name, [found[name] for found in timed if name in found])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("site", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)


def run(options: argparse.Namespace, _scratch: Path, report: Report) -> None:
    with hosted(options.site) as address, chromium.launch() as browser:
        if "graph" in options.only:
            for scale in SCALES:
                measure_graph(browser, address, scale, report)
        if "notes" in options.only:
            measure_notes(browser, address, options.site, report)
