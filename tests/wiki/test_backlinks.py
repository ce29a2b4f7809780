import pytest

from sites import text_of


@pytest.fixture(scope="module")
def site(build):
    return build(
        {
            "Hive.md": "## Frames\n\nSee [[Hive#Frames]].",
            "Spring.md": "It was warm. We opened [[Hive|the box]] at noon. Then it rained.",
            "Autumn.md": "Close [it](Hive.md#frames) early.\n\nWrap [[Hive]] in `felt`.",
            "Plan.md": "---\nlinks:\n  - {target: Hive, relation: depends on}\n---\n",
            "Budget.md": '---\nprojects: "[[Hive]]"\n---\n',
            "Poster.md": "![[Hive]]",
            "Relay.md": "![[Spring]]",
            "Quiet.md": "`[[Hive]]` $[[Hive]]$ %% [[Hive]] %%",
            "Diary.md": "---\nprivate: true\n---\n[[Hive]]",
        }
    )


@pytest.fixture(scope="module")
def entries(site):
    return {text_of(item.a): item for item in site.article("Hive/").select("aside li")}


def test_each_note_that_leads_here_is_listed_once_in_order(site):
    links = site.article("Hive/").select(".knowledge-backlinks a")
    assert list(map(text_of, links)) == ["Autumn", "Budget", "Plan", "Poster", "Spring"]
    assert site.links("Hive/")["Spring"] == "Spring/"


def test_a_backlink_quotes_the_sentence_around_each_link(entries):
    assert text_of(entries["Spring"].div) == "We opened the box at noon."
    sentences = entries["Autumn"].select("div")
    assert list(map(text_of, sentences)) == ["Close it early.", "Wrap Hive in felt."]


def test_a_backlink_names_its_relation(entries):
    assert text_of(entries["Plan"].span).lower() == "depends on"
    assert text_of(entries["Budget"].span).lower() == "projects"


def test_a_note_that_nothing_leads_to_has_no_section(site):
    assert not site.article("Quiet/").select(".knowledge-backlinks")
