"""What pages do once their scripts run."""

import re

import pytest
from playwright.sync_api import expect

VAULT = {
    "index.md": "Plain words.",
    "Formulas.md": "Inline $a^2$ and $\\nosuch{x}$.\n\n$$\n\\frac{1}{2}\n$$",
    "Charts.md": "```mermaid\ngraph LR\n  Seed --> Sprout\n```\n\n```mermaid\nnonsense\n```",
    "garden/Compost heap.md": "Turn it weekly.",
    "garden/Wide.md": f"|{' column |' * 30}\n|{'-|' * 30}\n\n```\n{'long ' * 80}\n```",
    "Old.md": "---\nstale_after: 2001-01-01\n---\n",
    "New.md": "---\nstale_after: 2999-01-01\n---\n",
}
PHONE = {"width": 375, "height": 700}


@pytest.fixture(scope="module")
def address(build, host):
    return host(build(VAULT, "--site-url", "https://example.org/sub/path/"))


def test_formulas_are_typeset(page, address):
    page.goto(f"{address}Formulas/")
    expect(page.locator(".math-display mjx-mfrac")).to_be_visible()
    expect(page.locator(".math-inline mjx-container")).to_have_count(2)


def test_a_diagram_is_drawn_and_a_faulty_one_stays_as_its_source(page, address):
    page.goto(f"{address}Charts/")
    good, faulty = map(page.locator("div.mermaid").nth, (0, 1))
    expect(good.locator("svg")).to_contain_text("Sprout", timeout=30_000)
    expect(faulty).to_have_attribute("title", re.compile("diagram", re.IGNORECASE))
    expect(faulty.locator("code")).to_have_text("nonsense")


def test_a_plain_page_loads_neither_library(page, address):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address, wait_until="networkidle")
    assert any(url.endswith("/wiki.js") for url in requests)
    assert not [url for url in requests if "mathjax" in url or "mermaid" in url]


def test_the_404_page_suggests_what_was_meant(page, address):
    assert page.goto(f"{address}old/place/compost%20haep.html").status == 404
    page.locator(".knowledge-suggestions").get_by_role("link", name="Compost heap").click()
    expect(page).to_have_url(f"{address}garden/Compost-heap/")


@pytest.mark.parametrize(("url", "stale"), [("Old/", True), ("New/", False)])
def test_staleness_is_judged_in_the_browser(page, address, url, stale):
    page.goto(address + url, wait_until="networkidle")
    expect(page.locator("[data-stale-after]")).to_be_visible(visible=stale)


def test_the_drawer_on_a_phone_opens_in_the_pages_folder(page, address):
    page.set_viewport_size(PHONE)
    page.goto(f"{address}garden/Wide/")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    neighbour = page.locator(".md-nav--primary").get_by_role("link", name="Compost heap")
    expect(neighbour).not_to_be_in_viewport()
    page.locator(".md-header__button[for=__drawer]").click()
    neighbour.click()
    expect(page).to_have_url(f"{address}garden/Compost-heap/")


def test_a_wide_diagram_stays_legible_and_its_nodes_link(page, build, host):
    steps = " --> ".join(f"Step{number}[A long step]" for number in range(7))
    diagram = f"```mermaid\ngraph LR\n  Seed:::internal-link --> {steps}\n```"
    page.set_viewport_size(PHONE)
    page.goto(host(build({"index.md": diagram, "Seed.md": "Small."})))
    link = page.locator(".mermaid svg a")
    expect(link).to_have_text("Seed", timeout=30_000)
    assert link.locator("text").bounding_box()["height"] >= 11
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    link.click()
    expect(page.locator("article")).to_contain_text("Small.")
