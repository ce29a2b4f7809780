"""Folder notes, titles, line breaks, categories and Digital Garden, as an author expects them."""

import pytest

from sites import SVG, snapshot, text_of

HOOK = {
    "settings": {"hooks": ["hook.py"]},
    "beside": {"hook.py": "def on_page_markdown(markdown, **_):\n    return markdown\n"},
}
VAULT = {
    "Birds/Birds.md": "About birds.",
    "Birds/Heron.md": "---\ncategories: ['[[Waders]]', '[[Grey]]']\n---\nSee [[Birds]].",
    "Fish/fish.md": "Second to the index.",
    "Fish/index.md": "The index.",
    "Trees/Trees.md": "---\nunlisted: true\n---\nNot listed.",
    "Trees/Oak.md": "Tall.",
    "Waders.md": "Long legs.",
    "Days/Monday.md": "# Tasks\n\n## Early\n\nFeed.",
    "Days/Tuesday.md": "# tasks\n\nWater.",
    "Days/Plan.md": "# The week\n\n> # A quoted heading\n\nAll of it.",
    "Chores.md": "# Tasks\n\nOnly one here.",
    "Log.md": "# Morning\n\n## Tea\n\n# Evening\n\n## Soup",
    "Kiln.md": "# Kiln\n\nHot.\n\n# Glazes",
    "Walk.md": "# {{title}}\n\nFar.",
    "Run.md": "---\ntitle: <% tp.file.title %>\n---\nFast.",
    "Gate.md": "---\ndg-home: true\n---\n![A map](/img/user/Maps/old%20map.svg) [[Pond]]",
    "Pond.md": "---\ndg-permalink: water/still\n---\nDeep.",
    "Maps/old map.svg": SVG.format("map"),
}


@pytest.fixture(scope="module", params=[{}, HOOK], ids=["direct", "ordinary"])
def site(request, build):
    return build(VAULT, **request.param)


def test_a_folder_note_is_the_page_of_its_folder(site):
    assert site.text("Birds/") == "Birds About birds."
    assert site.page("Birds/Birds/").a["href"] == "../"
    assert site.links("Birds/Heron/")["Birds"] == "Birds/"
    sidebar = site.page("Birds/Heron/").select(".md-nav--primary a")
    assert [text_of(link) for link in sidebar].count("Birds") == 1


def test_an_index_comes_first_and_an_unlisted_note_stands_for_no_folder(site):
    assert "The index." in site.text("Fish/")
    assert "Second" in site.text("Fish/fish/")
    assert "Oak" in site.text("Trees/")
    assert "Not listed" in site.text("Trees/Trees/")


@pytest.mark.parametrize(
    ("url", "headings"),
    [
        ("Days/Monday/", "h1 Monday, h2 Tasks, h3 Early"),
        ("Days/Tuesday/", "h1 Tuesday, h2 tasks"),
        ("Days/Plan/", "h1 The week, h2 A quoted heading"),
        ("Chores/", "h1 Tasks"),
        ("Log/", "h1 Log, h2 Morning, h3 Tea, h2 Evening, h3 Soup"),
        ("Kiln/", "h1 Kiln, h2 Glazes"),
        ("Walk/", "h1 Walk, h2 {{title}}"),
        ("Run/", "h1 Run"),
    ],
)
def test_the_title_is_the_file_name_where_the_heading_would_mislead(site, url, headings):
    found = site.content(url).select("h1, h2, h3")
    assert ", ".join(f"{h.name} {text_of(h)}" for h in found) == headings


def test_the_contents_follow_the_headings_and_leave_out_quoted_ones(site):
    def contents(url):
        return [text_of(a) for a in site.page(url).select(".md-sidebar--secondary a")]

    assert contents("Log/") == ["Morning", "Tea", "Evening", "Soup"]
    assert contents("Days/Plan/") == []


def test_a_category_that_is_a_link_leads_to_its_note(site):
    chips = site.links("Birds/Heron/", ".knowledge-category")
    assert chips == {"Waders": "Waders/", "Grey": "categories/grey/"}
    assert site.links("Waders/", ".knowledge-backlinks a") == {"Heron": "Birds/Heron/"}
    assert "No problems" in site.log


def test_the_keys_and_pictures_of_digital_garden_work(site):
    assert site.links("")["Pond"] == "water/still/"
    assert site.content("").img["src"] == "Maps/old%20map.svg"


def test_private_notes_change_no_title_and_no_folder(build):
    public = {"Days/Monday.md": "# Tasks\n\nFeed.", "Birds/Birds.md": "About.", "Fish/Pike.md": "x"}
    hidden = ("Days/Tuesday.md", "Birds/index.md", "Fish/Fish.md")
    private = dict.fromkeys(hidden, "---\nprivate: true\n---\n# Tasks\n")
    assert snapshot(build(public | private).root) == snapshot(build(public).root)


def test_the_mkdocs_flavour_keeps_its_urls_and_titles(build):
    site = build(VAULT, options={"flavor": "mkdocs"})
    assert "About birds." in site.text("Birds/Birds/")
    assert text_of(site.content("Days/Monday/").h1) == "Tasks"
    assert site.has("Pond/")


def test_an_exported_garden_has_its_home_page(build):
    head = '{"dg-publish":true,"permalink":"/gate/","tags":["gardenEntry"]}'
    site = build({"notes/Gate.md": f"---\n{head}\n---\nWelcome."})
    assert "Welcome." in site.text("")
    assert site.page("gate/").a["href"] == "../"
