"""The search box, on a built site under a sub-path."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from sites import Site

FILLER = "Nothing of interest is said here.\n\n" * 150
LONG = "The text is long.\n\n" * 60
NOTES = {
    "index.md": "# Home\n\nSee the [[zoo]], or [look for it](?q=quokka).",
    "places/zoo.md": f"# Zoo\n\n{FILLER}## Late\n\n{FILLER}A shy quokka waves.\n\n{FILLER}",
    "markup.md": "# Markup\n\nWrite `<img src=x onerror=boom()>` here.",
    "canvas.md": f"The arrows.\n\n{LONG}\n\nNow **text** on, `arrows` the end.",
    "tabs.md": '---\nflavor: mkdocs\n---\n=== "One"\n\n    First.\n\n=== "Two"\n\n    A numbat.',
    "05 - Field notes/seed.md": "#Seedling/young",
    **{f"voles/{number}.md": "A vole." for number in range(35)},
    **{f"otters/{number}.md": f"An otter, number {number}." for number in range(12)},
}
DATA = re.compile(r"/search/\w+/\w+-\d+\.json")


@pytest.fixture(scope="module")
def site(build):
    settings = {"markdown_extensions": [{"pymdownx.tabbed": {"alternate_style": True}}]}
    address = "https://wiki.invalid/sub/path/"
    return build(NOTES, "--site-url", address, settings=settings, options={"flavor": "obsidian"})


@pytest.fixture(scope="module")
def base(site, host):
    return host(site)


def box(page):
    return page.get_by_role("search").get_by_role("combobox")


def options(page):
    return page.get_by_role("listbox").get_by_role("option")


def status(page):
    return page.get_by_role("search").get_by_role("status")


def test_nothing_but_the_starter_is_fetched_before_intent(page, base):
    requested = []
    page.on("request", lambda request: requested.append(request.url.removeprefix(base)))
    page.goto(base, wait_until="networkidle")
    assert [url for url in requested if "search" in url] == ["assets/knowledge/search/start.js"]


@pytest.mark.parametrize("shortcut", ["/", "Control+k", "Meta+k"])
def test_a_shortcut_opens_it_and_escape_gives_the_focus_back(page, base, shortcut):
    page.goto(base)
    link = page.locator("article").get_by_role("link", name="look for it")
    link.focus()
    page.keyboard.press(shortcut)
    page.keyboard.type("path:otters/1")
    expect(box(page)).to_have_value("path:otters/1")
    expect(status(page)).to_have_text("3 matching documents")
    expect(box(page)).to_have_attribute("aria-expanded", "true")
    page.keyboard.press("Escape")
    expect(box(page)).to_have_attribute("aria-expanded", "false")
    expect(link).to_be_focused()
    expect(page).to_have_url(base)


def test_arrows_move_through_the_results_and_ask_for_more(page, base):
    page.goto(f"{base}?q=otter")
    expect(status(page)).to_have_text("10+ matching documents")
    for _ in range(9):
        page.keyboard.press("ArrowDown")
    expect(options(page)).to_have_count(12)
    page.keyboard.press("ArrowUp")
    chosen = page.get_by_role("option", selected=True)
    expect(chosen).to_have_id(options(page).nth(8).get_attribute("id"))
    expect(box(page)).to_have_attribute("aria-activedescendant", chosen.get_attribute("id"))


def test_a_result_opens_its_section_with_the_words_marked_and_in_view(page, base):
    page.goto(base)
    box(page).fill("quokak")
    expect(options(page)).to_contain_text(["Zoo › Late" + "places" + "A shy quokka waves."])
    expect(options(page).locator("mark")).to_have_text("quokka")
    expect(status(page)).to_contain_text("Also searched for: quokka")
    expect(page).to_have_url(f"{base}?q=quokak")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{base}places/zoo/?h=quokka#late")
    expect(page.locator("article mark").first).to_be_in_viewport()


@pytest.mark.parametrize("query", ['"text on arrows the"', "text on arrows the"])
def test_a_phrase_is_marked_alone_and_in_view(page, base, query):
    page.goto(f"{base}?q={query}")
    options(page).first.click()
    expect(page.locator("article mark")).to_have_text(["text", "on,", "arrows", "the"])
    expect(page.locator("article mark").first).to_be_in_viewport()
    page.locator("article h1").evaluate("(heading) => { heading.style.height = '3000px' }")
    expect(page.locator("article mark").first).to_be_in_viewport()


def test_scattered_words_open_where_they_stand_together(page, base):
    page.goto(f"{base}canvas/?h=the&h=now&h=end")
    expect(page.locator("article mark", has_text="end")).to_be_in_viewport()


def test_a_match_in_a_content_tab_opens_that_tab(page, base):
    page.goto(f"{base}?q=numbat")
    options(page).click()
    expect(page.locator(".tabbed-block mark")).to_be_visible()


def test_a_tall_screen_reaches_every_result(page, base):
    page.set_viewport_size({"width": 820, "height": 1180})
    page.goto(f"{base}?q=vole")
    for count in (20, 30, 35):
        expect(options(page).nth(count - 1)).to_be_attached()
        options(page).last.scroll_into_view_if_needed()
    expect(status(page)).to_have_text("35 matching documents")


def go_to_a_result_and_back(page):
    # Material closes the search soon after it has seen an anchor.
    page.evaluate("new Promise((resolve) => setTimeout(resolve, 300))")
    page.keyboard.press("/")
    page.keyboard.type("vole")
    for count in (10, 20):
        expect(status(page)).to_contain_text(f"{count}+")
        options(page).last.scroll_into_view_if_needed()
    chosen = options(page).nth(24)
    address = chosen.get_attribute("href")
    chosen.click()
    expect(page.locator("article mark")).to_have_text("vole")
    page.evaluate("history.back()")
    expect(box(page)).to_have_value("vole")
    expect(page.get_by_role("option", selected=True)).to_have_attribute("href", address)
    expect(page.get_by_role("option", selected=True)).to_be_in_viewport()


@pytest.mark.parametrize("start", ["", "places/zoo/#late"])
def test_back_returns_to_the_query_and_the_place_in_its_results(page, base, start):
    page.goto(base + start)
    go_to_a_result_and_back(page)


def test_an_enter_before_the_box_has_loaded_is_kept(page, base):
    held = []
    page.route(re.compile(r"/search\.js"), lambda route: held.append(route))
    page.goto(base)
    with page.expect_request(re.compile(r"/search\.js")):
        box(page).fill("quokka")
    page.keyboard.press("Enter")
    held[0].continue_()
    expect(page).to_have_url(f"{base}places/zoo/?h=quokka#late")


def test_a_failed_fetch_leaves_the_results(page, base):
    page.goto(f"{base}?q=otter")
    expect(status(page)).to_contain_text("10+")
    page.route(DATA, lambda route: route.abort())
    box(page).fill("quokak")
    expect(status(page)).to_contain_text("could not be loaded")
    expect(options(page)).to_have_count(10)


def test_the_box_offers_its_filters_and_their_values(page, base):
    page.goto(f"{base}?q=")
    offered = page.get_by_role("group", name="Filter by").get_by_role("button")
    expect(offered).to_have_text(["tag:", "path:"])
    offered.first.click()
    expect(offered).to_have_text(["Seedling/young"])
    box(page).fill("path: fie")
    offered.filter(has_text="Field").click()
    expect(box(page)).to_have_value('path:"05 - Field notes/" ')
    expect(options(page)).to_contain_text(["seed"])


def test_a_link_opens_it_on_a_missing_page_too(page, base):
    page.goto(f"{base}no/such/page/?q=quokka")
    options(page).click()
    expect(page).to_have_url(f"{base}places/zoo/?h=quokka#late")


def test_on_a_phone(page, base):
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto(base)
    page.locator(".md-header__button[for=__search]").click()
    page.keyboard.type("quokka")
    expect(options(page)).to_be_in_viewport()
    page.get_by_role("button", name="Clear").click()
    expect(status(page)).to_have_text("Type to start searching")
    expect(options(page)).to_have_count(0)


def test_notes_and_queries_stay_text(page, base):
    page.goto(f"{base}?q=<img src=x onerror=boom()>&h=(&h=<img>")
    expect(options(page).first).to_contain_text("<img src=x onerror=boom()>")
    expect(page.locator(".knowledge-search img")).to_have_count(0)


def test_a_slow_answer_never_replaces_a_newer_one(page, base):
    page.goto(f"{base}?q=otter")
    expect(options(page)).to_have_count(10)
    held = []
    page.route(DATA, lambda route: held.append(route))
    with page.expect_request(DATA):
        box(page).fill("quokka")
    box(page).fill("path:otters/1")
    expect(options(page)).to_have_count(3)
    with page.expect_request_finished():
        held[0].continue_()
    page.wait_for_timeout(200)
    expect(options(page)).to_have_count(3)
    expect(status(page)).to_have_text("3 matching documents")


@pytest.mark.parametrize("broken", [DATA, re.compile(r"/search\.js")], ids=["data", "code"])
def test_a_failed_fetch_says_so_and_can_be_tried_again(page, base, broken):
    page.route(broken, lambda route: route.abort())
    page.goto(f"{base}?q=quokka")
    expect(status(page)).to_contain_text("could not be loaded")
    page.unroute(broken)
    page.keyboard.press("Enter")
    expect(status(page)).to_have_text("1 matching document")


def test_an_open_page_follows_a_deploy(page, site, build, host, tmp_path):
    served = shutil.copytree(site.root, tmp_path / "site")
    page.goto(host(Site(served)) + "?q=")
    expect(status(page)).to_have_text("Type to start searching")
    shutil.rmtree(served)
    shutil.copytree(build({"new.md": "A wombat."}).root, served)
    box(page).fill("wombat")
    expect(options(page)).to_contain_text(["A wombat."])


def test_with_instant_navigation_in_another_language(page, build, host, tmp_path):
    base = host(Site(tmp_path / "site"))
    theme = {
        "name": "material",
        "font": False,
        "language": "de",
        "features": ["navigation.instant"],
    }
    built = build(NOTES, settings={"site_url": base, "theme": theme, "plugins": ["search"]})
    shutil.copytree(built.root, tmp_path / "site")
    page.goto(base, wait_until="networkidle")
    page.evaluate("window.sameDocument = true")
    page.get_by_role("link", name="look for it").click()
    expect(status(page)).to_have_text("1 Suchergebnis")
    page.keyboard.press("Enter")
    expect(page.locator("article mark").first).to_be_in_viewport()
    expect(page.locator("#__search")).not_to_be_checked()
    page.keyboard.press("/")
    page.keyboard.type("markup")
    options(page).filter(has_text="Markup").click()
    expect(page.locator("article h1 mark")).to_have_text("Markup")
    go_to_a_result_and_back(page)
    assert page.evaluate("window.sameDocument")
