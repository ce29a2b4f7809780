"""The generated pages of folders, tags, categories and recent changes."""

import pytest

from sites import text_of

NOTES = ".knowledge-notes a"


@pytest.fixture(scope="module")
def site(build):
    return build(
        {
            "sky/Vega.md": """
                ---
                description: Bright and blue.
                tags: [Stars/Bright]
                category: Object
                date: 2020-05-01
                ---
                """,
            "sky/Mira.md": """
                ---
                type: object
                updated: 2022-01-09
                ---
                It pulses slowly, over most of a year. #stars
                """,
            "sky/deep/M31.md": "---\ndate: 2021-03-01\ntags: stars\n---\n",
            "log/10 Night.md": "",
            "log/9 Night.md": "",
            "gear/index.md": "My own index.",
            "gear/Lens.md": "",
        }
    )


def test_a_folder_lists_its_notes_with_descriptions_and_dates(site):
    items = site.article("sky/").select(".knowledge-notes li")
    assert [(text_of(i.a), i.time["datetime"], text_of(i.div)) for i in items] == [
        ("Mira", "2022-01-09", "It pulses slowly, over most of a year. #stars"),
        ("Vega", "2020-05-01", "Bright and blue."),
    ]
    assert site.links("sky/")["deep"] == "sky/deep/"


def test_numbers_sort_by_value(site):
    assert list(site.links("log/", NOTES)) == ["9 Night", "10 Night"]


def test_a_folder_keeps_its_own_index(site):
    assert site.text("gear/") == "gear My own index."


def test_a_tag_holds_its_nested_tags_whatever_their_case(site):
    assert list(site.links("tags/stars/", NOTES)) == ["M31", "Mira", "Vega"]
    assert list(site.links("tags/stars/bright/", NOTES)) == ["Vega"]
    assert site.links("tags/") == {"stars": "tags/stars/"}
    assert site.links("sky/Mira/")["#stars"] == "tags/stars/"


def test_a_type_stands_in_for_a_category(site):
    assert list(site.links("categories/object/", NOTES)) == ["Mira", "Vega"]
    assert list(site.links("categories/").values()) == ["categories/object/"]


def test_recent_changes_are_the_dated_notes_newest_first(site):
    assert list(site.links("recent/", NOTES)) == ["Mira", "M31", "Vega"]


def test_a_vault_without_a_home_page_gets_one(site):
    assert {"sky/", "log/", "gear/", "recent/", "tags/"} <= set(site.links("").values())


def test_the_404_page_leads_back(site):
    assert len(site.article("404.html").select("a[href]")) == 5


def test_an_empty_vault_builds(build):
    site = build({})
    assert site.has("")
    assert not site.has("tags/")
