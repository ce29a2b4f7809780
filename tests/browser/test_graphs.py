"""The local graph and the whole graph."""

import pytest
from playwright.sync_api import expect

PICTURE = "canvas => canvas.toDataURL()"
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
# Where the canvas has a pixel of the first colour in the legend.
A_DOT = """canvas => {
    const entry = document.querySelector(".knowledge-atlas__legend li");
    const colour = getComputedStyle(entry, "::before").backgroundColor;
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    for (let at = 0; at < data.length; at += 4) {
        if (data[at + 3] === 255 && colour === `rgb(${data.slice(at, at + 3).join(", ")})`) {
            return { x: (at / 4) % width, y: Math.floor(at / 4 / width) };
        }
    }
}"""


def picture(page):
    page.evaluate(NEXT_FRAME)
    return page.locator("canvas").evaluate(PICTURE)


def settle(page):
    expect(page.locator(".knowledge-atlas")).to_have_attribute("aria-busy", "false")
    return picture(page)


@pytest.fixture
def global_graph(reader, garden):
    reader.goto(f"{garden}graph/")
    settle(reader)
    return reader


def test_the_local_graph_has_the_neighbours_and_their_links(reader, garden):
    reader.goto(f"{garden}beds/Worms/")
    graph = reader.locator(".md-sidebar--secondary .knowledge-neighbourhood__map")
    expect(graph.get_by_role("link")).to_have_text(["Compost", "Mulch", "Soil"])
    expect(graph.locator("line")).to_have_count(5)
    graph.get_by_role("link", name="Compost").focus()
    reader.keyboard.press("Tab")
    expect(graph.locator("line.active")).to_have_count(2)
    reader.keyboard.press("Enter")
    expect(reader).to_have_url(f"{garden}beds/Mulch/")


def test_a_graph_that_is_too_large_keeps_the_best_linked_notes(reader, publish, monkeypatch):
    monkeypatch.setattr("mkdocs_knowledge.site.content._MOST_IN_GRAPH", 3)
    notes = {
        "Bed a.md": "",
        "Bed b.md": "[[Bed c]]",
        "Bed c.md": "[[Bed d]]",
        "Bed d.md": "[[Bed b]]",
    }
    site = publish(notes)
    for query, expected in (("", "bcd"), ("?note=Bed-a/", "abc")):
        reader.goto(f"{site}graph/{query}")
        settle(reader)
        expect(reader.locator("article")).to_contain_text("the 3 notes with the most links")
        reader.get_by_role("searchbox", name="Find").fill("bed")
        found = reader.locator(".knowledge-atlas__matches li")
        expect(found).to_have_count(3)
        assert sorted(found.all_inner_texts()) == [f"Bed {letter}" for letter in expected]


def test_a_title_stays_text_in_the_graph(reader, garden):
    reader.goto(f"{garden}shed/Rake/")
    graph = reader.locator(".knowledge-neighbourhood__map")
    expect(graph).to_contain_text("<img src=x onerror=alert(1)>")


def test_the_whole_graph_opens_at_the_note_that_one_came_from(global_graph, garden):
    everything = picture(global_graph)
    global_graph.goto(f"{garden}beds/Worms/")
    global_graph.get_by_role("link", name="Whole graph").click()
    assert settle(global_graph) != everything


def test_zooming_and_panning_by_mouse_and_keyboard(global_graph):
    canvas, start = global_graph.locator("canvas"), picture(global_graph)

    def wheel():
        canvas.hover(position={"x": 5, "y": 5})
        global_graph.mouse.wheel(0, -200)

    moves = (
        wheel,
        lambda: canvas.drag_to(
            canvas, source_position={"x": 5, "y": 90}, target_position={"x": 5, "y": 5}
        ),
        global_graph.get_by_role("button", name="Zoom in").click,
        lambda: canvas.press("-"),
        lambda: canvas.press("ArrowLeft"),
    )
    for move in moves:
        move()
        global_graph.wait_for_function(
            "old => document.querySelector('canvas').toDataURL() !== old", arg=start
        )
        canvas.press("0")
        assert picture(global_graph) == start


def test_a_click_on_a_dot_opens_its_note(global_graph, garden):
    canvas = global_graph.locator("canvas")
    canvas.click(position=canvas.evaluate(A_DOT))
    global_graph.wait_for_url(f"{garden}beds/*/")


def test_searching_by_keyboard(global_graph, garden):
    start, box = picture(global_graph), global_graph.get_by_role("searchbox", name="Find a note")
    box.fill("nothing of the kind")
    expect(global_graph.locator(".knowledge-atlas [role=status]")).to_contain_text("No note")
    box.fill("MÖW")
    expect(global_graph.locator(".knowledge-atlas__matches a")).to_have_text(["Mower"])
    assert picture(global_graph) != start
    box.press("ArrowDown")
    global_graph.keyboard.press("Enter")
    expect(global_graph).to_have_url(f"{garden}shed/power/Mower/")


def test_colours_go_by_folder_or_category(global_graph):
    start, legend = picture(global_graph), global_graph.locator(".knowledge-atlas__legend li")
    expect(legend).to_have_text(["beds", "shed", "people", "Other"])
    global_graph.get_by_label("Colour by").select_option("Category")
    expect(legend).to_have_text(["Method", "Other"])
    assert picture(global_graph) != start


def test_the_graph_says_when_it_cannot_be_loaded(page, garden):
    page.route("**/network/0.json*", lambda route: route.abort())
    page.goto(f"{garden}graph/")
    expect(page.locator(".knowledge-atlas [role=status]")).to_contain_text("could not be loaded")
