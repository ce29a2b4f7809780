"""A canvas pans and zooms, and reads as a list without scripts."""

import json

import pytest
from playwright.sync_api import expect

NODES = [
    {"id": "a", "type": "text", "text": "Sow", "x": 0, "y": 0, "width": 200, "height": 80},
    {
        "id": "b",
        "type": "text",
        "text": "[[index]]",
        "x": 900,
        "y": 400,
        "width": 200,
        "height": 80,
    },
]
PLAN = {"nodes": NODES, "edges": [{"fromNode": "a", "toNode": "b", "label": "then"}]}


@pytest.fixture(scope="module")
def plan(publish):
    return (
        publish({"index.md": "[[Plan.canvas]]", "Plan.canvas": json.dumps(PLAN)}) + "Plan.canvas/"
    )


def test_it_pans_and_zooms_by_mouse_keyboard_and_touch(plan, reader):
    reader.goto(plan)
    stage, card = (
        reader.get_by_role("group", name="The canvas"),
        reader.locator("[data-card]").first,
    )
    expect(stage).to_be_visible()
    start = card.bounding_box()
    x, y = start["x"] + 5, start["y"] + 5

    def change():
        now = card.bounding_box()
        stage.press("0")
        return round(now["x"] - start["x"]), now["width"] > start["width"] * 1.1

    stage.press("ArrowRight")
    assert change() == (-60, False)
    stage.press("+")
    assert change()[1]
    reader.mouse.move(x, y)
    reader.mouse.down()
    reader.mouse.move(x + 50, y)
    reader.mouse.up()
    assert change() == (50, False)
    reader.mouse.wheel(0, -200)
    reader.wait_for_timeout(200)
    assert change()[1]
    touch = reader.context.new_cdp_session(reader)
    for kind, points in (("Start", [x]), ("Move", [x + 40]), ("End", [])):
        event = {"type": f"touch{kind}", "touchPoints": [{"x": each, "y": y} for each in points]}
        touch.send("Input.dispatchTouchEvent", event)
    assert change() == (40, False)
    reader.get_by_role("link", name="index", exact=True).first.click()
    expect(reader).to_have_url(plan.removesuffix("Plan.canvas/"))


def test_it_is_a_list_without_scripts(plan, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(plan)
        items = page.locator(".knowledge-canvas li")
        expect(items).to_have_text(["Sow", "index", "1 Sow → 2 index then"])
        assert len({items.nth(n).bounding_box()["x"] for n in range(2)}) == 1
        expect(page.locator(".knowledge-canvas :is(button, svg):visible")).to_have_count(0)
