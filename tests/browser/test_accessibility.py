"""axe-core finds nothing serious in what we add to Material's page."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
OURS = "article, .knowledge-tree, .knowledge-search, .knowledge-neighbourhood, .knowledge-card"
RUN = """async ours => {
    await Promise.allSettled(document.getAnimations().map(animation => animation.finished));
    const { violations } = await axe.run({ include: [ours] });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map(node => `${id} ${node.html} ${node.failureSummary}`));
}"""


@pytest.fixture(params=["light", "dark"])
def audit(request, reader, missing):
    if not AXE.is_file():
        missing("The accessibility tests need axe-core. Run `npm ci`.")
    reader.emulate_media(color_scheme=request.param)

    def run():
        scheme = {"light": "default", "dark": "slate"}[request.param]
        expect(reader.locator("body")).to_have_attribute("data-md-color-scheme", scheme)
        reader.add_script_tag(path=AXE)
        violations = reader.evaluate(RUN, OURS)
        assert not violations, "\n".join(violations)

    return run


def test_a_note_with_all_that_goes_round_it(reader, garden, audit):
    reader.goto(f"{garden}beds/Compost/")
    reader.keyboard.press("End")
    expect(reader.locator(".knowledge-related li").first).to_be_attached()
    reader.get_by_role("button", name="shed").click()
    expect(reader.get_by_role("link", name="Rake")).to_be_visible()
    reader.locator("article").get_by_role("link", name="Soil").first.hover()
    reader.locator(".knowledge-card").hover()
    audit()


@pytest.mark.parametrize("url", ["shed/", "recent/", "people/Ada/"])
def test_a_listing(reader, garden, audit, url):
    reader.goto(garden + url)
    expect(reader.get_by_role("button", name="beds")).to_be_visible()
    audit()


def test_the_search(reader, garden, audit):
    reader.goto(f"{garden}shed/?q=soil")
    expect(reader.get_by_role("option").first).to_be_visible()
    audit()


def test_the_graph(reader, garden, audit):
    reader.goto(f"{garden}graph/")
    reader.get_by_role("searchbox").fill("o")
    expect(reader.locator(".knowledge-atlas__matches a").first).to_be_visible()
    audit()
