import json

import pytest

CANVAS = (
    '{\r\n\t"nodes":[\r\n\t\t{"id":"Kiln.md","type":"file","file" : "%s","subpath":"#Door"},\r\n'
    '\t\t{"type":"text","text":"caf\\u00e9 \\ud83d\\ude00 \\"file\\":\\n%s `[[Kiln]]`"},\r\n'
    '\t\t{"type":"group","label":"studio/Kiln.md","background":"%s"}\r\n\t]\r\n}'
)
BASE = """# studio
filters:
  and:
    - file.inFolder("{0}")
    - '!file.inFolder("{0}/old")'
    - file.folder != "studios"
    - file.path.startsWith("{0}/")
    - room == "studio"
formulas:
  near: file.hasLink("{0}/{1}") || up == link('{1}') || up == "[[{1}]]"
views:
  - name: studio
    filters: file.path == "{0}/{1}.md" || file.name == "{1}"
"""


def test_cards_and_backgrounds_follow_and_no_other_byte_changes(vault):
    canvas = CANVAS % ("studio/Kiln.md", "[[Kiln]] [k](studio/Kiln.md)", "studio/a.png")
    notes = vault({"studio/Kiln.md": "Kiln", "studio/a.png": "x", "b.canvas": canvas.encode()})
    notes.run("mv", "studio/Kiln", "studio/Gas oven")
    notes.run("mv", "studio", "shop")
    links = "[[Gas oven]] [k](shop/Gas%20oven.md)"
    assert notes["b.canvas"] == CANVAS % ("shop/Gas oven.md", links, "shop/a.png")


def test_a_canvas_that_moves_keeps_its_links_and_those_to_it(vault):
    nodes = [{"file": "Kiln.md"}, {"text": "[k](Kiln.md)"}, {"file": "b.canvas"}]
    notes = vault({"Kiln.md": "Kiln", "b.canvas": json.dumps({"nodes": nodes})})
    notes.run("mv", "b.canvas", "boards/")
    moved = [{"file": "Kiln.md"}, {"text": "[k](../Kiln.md)"}, {"file": "boards/b.canvas"}]
    assert json.loads(notes["boards/b.canvas"])["nodes"] == moved


def test_cards_count_from_the_root_of_obsidians_vault(vault):
    files = {"Kiln.md": "K", "b.canvas": '{"file":"docs/Kiln.md"}', "../.obsidian/app.json": "{}"}
    notes = vault(files | {"../Out.md": "[[Kiln]]"}, default="shareable")
    assert "../Out.md may link to Kiln.md" in notes.run("mv", "Kiln", "Oven").stderr
    assert notes["b.canvas"] == '{"file":"docs/Oven.md"}'


def test_bases_follow(vault):
    notes = vault({"studio/Kiln.md": "Kiln", "b.base": BASE.format("studio", "Kiln")})
    notes.run("mv", "studio/Kiln", "studio/Oven")
    notes.run("mv", "studio", "shop")
    assert notes["b.base"] == BASE.format("shop", "Oven")


@pytest.mark.parametrize("options", [{}, {"default": "shareable"}])
def test_a_move_in_a_subfolder_rewrites_the_whole_vault(vault, options):
    files = {".obsidian/app.json": "{}", "index.md": "[k](studio/Kiln.md)", "studio/Kiln.md": "K"}
    notes = vault(files, **options)
    type(notes)(notes.root / "studio").run("mv", "Kiln", "Oven")
    assert notes["index.md"] == "[k](studio/Oven.md)"


def test_links_in_another_context_follow_if_it_is_named_too(vault):
    notes = vault({"w/Kiln.md": "K", "h/a.md": "[[Kiln]]"}, contexts={"work": "w", "home": "h"})
    notes.run("mv", "w/Kiln", "w/Oven", "--context", "work", "--context", "home")
    assert notes["h/a.md"] == "[[Oven]]"
