"""Previews, the sidebar tree, related notes and redirects, by mouse and keyboard."""

import gzip

import pytest
from playwright.sync_api import expect

BUDGET = 25_000


def link(page, name):
    return page.locator("article").get_by_role("link", name=name, exact=True).first


def sidebar(page, role, name):
    return page.locator(".md-nav--primary").get_by_role(role, name=name, exact=True)


def test_a_preview_opens_at_the_linked_section_and_can_be_entered(reader, garden):
    reader.goto(garden)
    card = reader.locator(".knowledge-card")
    reader.locator("article a[href$='#turning']").hover()
    expect(card.get_by_role("heading", name="Turning")).to_be_in_viewport()
    expect(card).not_to_contain_text("Opening words")
    expect(card.locator("mjx-container")).to_be_visible()
    reader.mouse.move(5, 500)
    expect(card).to_have_count(0)
    link(reader, "Soil").hover()
    card.get_by_role("link", name="Worms").click()
    expect(reader).to_have_url(f"{garden}beds/Worms/")


def test_a_preview_follows_the_focus_and_obeys_the_keys(reader, garden):
    reader.goto(garden, wait_until="networkidle")
    card = reader.locator(".knowledge-card")
    link(reader, "Soil").focus()
    reader.keyboard.press("Tab")
    expect(card).to_contain_text("Loam is best.")
    expect(card).not_to_contain_text("Crumbly")
    reader.keyboard.press("Shift+Tab")
    reader.keyboard.press("Shift+Tab")
    expect(card).to_contain_text("Turn it weekly")
    reader.keyboard.press("ArrowDown")
    assert card.evaluate("card => card.scrollTop") > 0
    reader.keyboard.press("Escape")
    expect(card).to_have_count(0)


def test_a_footnote_has_a_preview(reader, garden):
    reader.goto(f"{garden}beds/Compost/")
    reader.locator(".footnote-ref").hover()
    expect(reader.locator(".knowledge-card").get_by_text("A footnote's words")).to_be_in_viewport()


def test_a_preview_loads_no_picture_from_another_host(reader, garden):
    reader.goto(f"{garden}shed/Rake/")
    link(reader, "Remote").hover()
    expect(reader.locator(".knowledge-card")).to_contain_text("A map Far away.")


def test_any_folder_opens_in_place(reader, garden):
    reader.goto(f"{garden}beds/Soil/")
    sidebar(reader, "button", "shed").click()
    expect(sidebar(reader, "link", "Rake")).to_be_visible()
    expect(sidebar(reader, "button", "power").locator(".md-nav__icon")).to_be_visible()
    reader.keyboard.press("Tab")
    reader.keyboard.press("Tab")
    reader.keyboard.press("Enter")
    expect(sidebar(reader, "button", "power")).to_have_attribute("aria-expanded", "true")
    expect(reader.locator(".md-nav--primary [aria-current]")).to_have_text("Soil")
    sidebar(reader, "button", "beds").press("Space")
    expect(sidebar(reader, "link", "Worms")).to_be_hidden()
    sidebar(reader, "link", "Mower").click()
    expect(reader).to_have_url(f"{garden}shed/power/Mower/")


def test_a_folder_opens_in_the_drawer_of_a_phone(reader, garden):
    reader.set_viewport_size({"width": 375, "height": 700})
    reader.goto(garden)
    reader.locator(".md-header__button[for=__drawer]").click()
    sidebar(reader, "button", "beds").click()
    sidebar(reader, "link", "Mulch").click()
    expect(reader).to_have_url(f"{garden}beds/Mulch/")
    expect(reader.locator("article .knowledge-neighbourhood__map a")).to_have_count(2)


def test_related_notes_say_what_they_share(reader, garden):
    reader.goto(f"{garden}beds/Mulch/")
    first = reader.get_by_role("complementary", name="Related notes").get_by_role("listitem").first
    expect(first).to_have_text("CompostIn common: #waste · Worms · Soil")
    first.get_by_role("link").click()
    expect(reader).to_have_url(f"{garden}beds/Compost/")


def test_a_hub_or_a_common_tag_relates_nothing_and_a_page_loads_little(reader, publish):
    notes = {f"n{number:03}.md": "[[Hub]] #everywhere" for number in range(200)}
    notes |= {"Hub.md": "Busy.", "n000.md": "[[Hub]] #everywhere #rare", "n001.md": "#rare"}
    requests = []
    reader.on("request", lambda request: requests.append(request.url))
    address = publish(notes)
    reader.goto(f"{address}n000/")
    expect(reader.locator(".knowledge-related li a")).to_have_text(["n001"])
    shards = [url for url in requests if ".json?" in url]
    assert len(shards) == 2  # Of four: the note's own, and that of its tag.


def test_a_redirect_keeps_the_fragment(reader, garden):
    reader.goto(f"{garden}old/heap/#turning")
    expect(reader).to_have_url(f"{garden}beds/Compost/#turning")


def test_all_of_it_survives_instant_navigation(reader, publish, garden_notes):
    theme = {"name": "material", "language": "de", "features": ["navigation.instant"]}
    address = publish(garden_notes, theme=theme, repo_url="https://github.com/example/garden")
    reader.goto(address, wait_until="networkidle")
    reader.evaluate("window.sameDocument = true")
    link(reader, "Soil").hover()
    reader.locator(".knowledge-card").get_by_role("link", name="Worms").click()
    expect(reader.locator("h1")).to_have_text("Worms")
    expect(reader.locator(".knowledge-card")).to_have_count(0)
    reader.get_by_role("navigation", name="Verlinkte Notizen").get_by_role(
        "link", name="Mulch"
    ).click()
    expect(reader.locator("h1")).to_have_text("Mulch")
    expect(reader.get_by_role("heading", name="Verwandte Notizen")).to_have_count(1)
    sidebar(reader, "button", "shed").click()
    expect(sidebar(reader, "link", "Rake")).to_be_visible()
    reader.get_by_role("link", name="Ganzer Graph").click()
    expect(reader.locator(".knowledge-atlas")).to_have_attribute("aria-busy", "false")
    reader.go_back()
    expect(reader.locator(".knowledge-neighbourhood__map a")).to_have_count(2)
    assert reader.evaluate("window.sameDocument")


def test_pages_read_without_scripts(browser, garden):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{garden}beds/Soil/")
        page.locator(".knowledge-backlinks").get_by_role("link", name="Mulch").click()
        sidebar(page, "link", "shed").click()
        expect(link(page, "Rake")).to_be_visible()
        chevron = page.locator(".md-nav .md-nav .md-nav__item--pruned .md-nav__icon")
        expect(chevron).to_be_in_viewport(ratio=1)
        sidebar(page, "link", "Graph").click()
        assert "The graph needs JavaScript." in page.locator("article").inner_text()


def test_paper_has_the_note_and_no_navigation(reader, garden):
    reader.goto(f"{garden}beds/Mulch/")
    expect(reader.get_by_role("heading", name="Related notes")).to_be_visible()
    reader.emulate_media(media="print")
    for part in (".md-path", ".knowledge-related", ".knowledge-neighbourhood"):
        expect(reader.locator(part)).to_be_hidden()
    expect(reader.get_by_text("damp for")).to_be_visible()


@pytest.mark.parametrize(("language", "words"), [("en", "שלום עולם"), ("he", "Hello world")])
def test_a_paragraph_runs_in_the_direction_of_its_script(reader, publish, language, words):
    own = "Hello" if language == "en" else "שלום"
    note = f"{own} {own} {own}.\n\n{words}"
    reader.goto(publish({"index.md": note}, theme={"name": "material", "language": language}))
    starts = reader.locator("article p").evaluate_all(
        """paragraphs => paragraphs.map(paragraph => {
            const range = new Range();
            range.selectNodeContents(paragraph);
            return range.getBoundingClientRect().left - paragraph.getBoundingClientRect().left < 1;
        })"""
    )
    assert starts == [language == "en", language != "en"]


def test_a_plain_note_stays_within_its_budget(reader, garden):
    responses = []
    reader.on("response", lambda response: responses.append(response))
    reader.goto(f"{garden}beds/Soil/")
    link(reader, "Worms").hover()
    expect(reader.locator(".knowledge-card")).to_be_visible()
    expect(reader.locator(".knowledge-related li").first).to_be_visible()
    ours = [r for r in responses if "/knowledge/" in r.url and r.url.endswith((".js", ".css"))]
    assert any(response.url.endswith("/local-graph.js") for response in ours)
    assert sum(len(gzip.compress(response.body())) for response in ours) <= BUDGET
